"""serve, worker and retrain."""

import gc
import os
import signal
import socket
import sys
import time
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from app.errors import Unavailable
from app.logs import configure_logs
from app.settings import Settings

cli = typer.Typer()
_GRACE_SECONDS = 15


def _stop_on_sigterm() -> None:
    """Unwind and exit with 0. uvicorn and Huey take the signal over while they run."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _skip_scikit_learn() -> None:
    """LightGBM imports it if it is installed, for 75 MB and a second. Only training uses it."""
    sys.modules.setdefault("sklearn", None)  # type: ignore[arg-type]


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=512)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {settings.host}:{settings.port} ({error.strerror}). "
            "Choose another with --host or --port."
        ) from error
    # asyncio sets this only on sockets that it made. Without it, each reply's body waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@cli.command()
def serve(
    host: Annotated[
        str | None, typer.Option(help="Default 127.0.0.1. Any other needs logins.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default 8000.")] = None,
    worker: Annotated[bool, typer.Option(help="Run the worker too.")] = True,
) -> None:
    """Run the editor and the API."""
    _stop_on_sigterm()
    _skip_scikit_learn()
    gc.disable()  # until the models are loaded; see app/engines.py
    import uvicorn

    from app.accounts import credentials, users
    from app.factory import create_app
    from app.services import Services
    from app.worker.process import supervised_worker

    settings = Settings()
    settings.host, settings.port = host or settings.host, settings.port if port is None else port
    configure_logs(settings.log_level)
    with closing(Services(settings)) as services:
        app = create_app(services)
        services.prepare_to_serve()
        listener = _listen(settings)
        settings.port = listener.getsockname()[1]
        typer.echo(f"Plainer is at {settings.base_url}")
        with services.database.begin() as session:
            if not users.admins(session):
                link = f"{settings.base_url}/setup?token={credentials.issue(session, 'setup')}"
                typer.echo(f"There is no admin yet. This link creates one, once: {link}")
        config = uvicorn.Config(
            app, log_config=None, access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS
        )
        with supervised_worker() if worker else nullcontext():
            uvicorn.Server(config).run([listener])


@cli.command("worker")
def work(
    exit_with_parent: Annotated[bool, typer.Option(hidden=True)] = False,
    health_file: Annotated[
        Path | None, typer.Option(help="Touched every 15 seconds while the database answers.")
    ] = None,
) -> None:
    """Run scheduled and queued jobs, for a server that was started with --no-worker."""
    _stop_on_sigterm()
    _skip_scikit_learn()
    from app.services import Services
    from app.worker import process

    if exit_with_parent:
        process.exit_with_parent()
    settings = Settings()
    configure_logs(settings.log_level)
    process.run_worker(Services(settings), health_file)
    os._exit(0)  # a job's thread may be inside a model, which cannot be interrupted


@cli.command()
def retrain() -> None:
    """Run one iteration now, and wait for it. It needs no server."""
    from app.database import utcnow
    from app.jobs import lifecycle
    from app.jobs.tables import Job
    from app.learning import iteration
    from app.learning.tables import WRITERS
    from app.services import Services

    settings = Settings()
    configure_logs(settings.log_level)
    with closing(Services(settings)) as services:
        job = lifecycle.submit(services.database, iteration.KIND, WRITERS, "command")
        while job.active_key:
            lifecycle.sweep(services.database, utcnow())
            iteration.run(services, job.id)  # returns at once if a worker has it
            with services.database.begin() as session:
                job = session.get_one(Job, job.id)
            time.sleep(0.5 if job.active_key else 0)
    typer.echo(f"Iteration {job.id}: {job.status}. {job.reason}")
    raise typer.Exit(2 if job.status == "failed" else 0)
