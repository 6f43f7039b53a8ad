"""The worker process, and the supervisor through which `plainer serve` keeps one running."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from huey import crontab

from app.database import utcnow
from app.jobs.schedule import tick
from app.learning import iteration
from app.services import Services

_NICENESS = 15
_RESTART_SECONDS = 3
logger = logging.getLogger(__name__)


def run_worker(services: Services) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # writers come first
    queue = services.queue
    queue.handler = lambda job_id: iteration.run(services, job_id)

    def each_minute() -> None:
        tick(services, utcnow())

    queue.huey.periodic_task(crontab(), name="tick")(each_minute)
    each_minute()
    queue.huey.create_consumer(workers=1, max_delay=0.5).run()


def exit_with_parent() -> None:
    """Standard input is a pipe from the server, so it closes even when that is killed."""

    def wait() -> None:
        while os.read(0, 1):
            pass
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def supervised_worker() -> Iterator[None]:
    # -P keeps a folder called "app" in the working directory from being imported.
    command = [sys.executable, "-P", "-m", "app", "worker", "--exit-with-parent"]
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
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
