"""The worker process, and the supervisor through which `plainer serve` keeps one running."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from app.database import utcnow
from app.jobs import lifecycle
from app.jobs.tables import Job
from app.learning import iteration
from app.logs import log_failure
from app.rewriting import job as rewrite_job
from app.rewriting import store as rewrites
from app.services import Services
from app.worker.schedule import tick

# What runs a job of each kind, given its id.
_RUNNERS: dict[str, Callable[[Services, int], None]] = {
    iteration.KIND: iteration.run,
    rewrites.KIND: rewrite_job.run,
}
_JOBS_AT_ONCE = 2  # so that a writer's job need not wait for a retrain
_NICENESS = 19
_TICK_SECONDS = 15
_RESTART_SECONDS = 3
_STOP_SECONDS = 10
logger = logging.getLogger(__name__)


def run_job(services: Services, job_id: int) -> None:
    with services.database.begin() as session:
        job = session.get(Job, job_id)
    if job:
        _RUNNERS[job.kind](services, job_id)


def _keep_ticking(services: Services, health_file: Path | None) -> None:
    """In a thread of its own: as a Huey task, it would wait behind the jobs that it sweeps."""
    while True:
        try:
            tick(services, utcnow())
            if health_file:
                health_file.touch()
        except Exception as error:
            log_failure(logger, error)
        time.sleep(_TICK_SECONDS)


def _let_writers_come_first() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    if sys.platform == "linux":
        # However nice, a thread finishes its time slice. An idle one gives way at once.
        with suppress(OSError):  # some sandboxes refuse
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def run_worker(services: Services, health_file: Path | None = None) -> None:
    """Returns at SIGTERM or Ctrl-C, with its unfinished jobs queued for the next worker."""
    _let_writers_come_first()
    services.queue.handler = partial(run_job, services)
    threading.Thread(target=_keep_ticking, args=(services, health_file), daemon=True).start()
    services.queue.huey.create_consumer(
        workers=_JOBS_AT_ONCE, periodic=False, max_delay=0.5, shutdown_timeout=1
    ).run()
    lifecycle.hand_back(services.database)


def exit_with_parent() -> None:
    """Standard input is a pipe from the server, so it closes even when that is killed."""

    def wait() -> None:
        while os.read(0, 1):
            pass
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_STOP_SECONDS)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def supervised_worker() -> Iterator[None]:
    # -P keeps a folder called "app" in the working directory from being imported.
    command = [sys.executable, "-P", "-m", "app", "worker", "--exit-with-parent"]
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            # Its own group keeps Ctrl-C from it. Its own session would undo its niceness,
            # because Linux shares the CPU evenly between sessions.
            with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as child:
                while child.poll() is None and not stopping.wait(0.2):
                    pass
            if not stopping.is_set():
                logger.error("the worker ended with %s; starting another", child.returncode)
                stopping.wait(_RESTART_SECONDS)

    thread = threading.Thread(target=supervise, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
