"""Huey, which wakes a worker with a job's id."""

import logging
from collections.abc import Callable
from pathlib import Path

from huey import Huey, PostgresHuey, SqliteHuey
from sqlalchemy import URL

from app.database import POSTGRES_TIMEOUTS

logger = logging.getLogger(__name__)


def _open_huey(url: URL, data_dir: Path) -> Huey:
    if url.get_backend_name() == "sqlite":
        return SqliteHuey("plainer", filename=str(data_dir / "queue.db"), results=False)
    dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
    return PostgresHuey("plainer", dsn=dsn, results=False, **POSTGRES_TIMEOUTS)


class JobQueue:
    def __init__(self, url: URL, data_dir: Path) -> None:
        self.huey = _open_huey(url, data_dir)
        self.handler: Callable[[int], object] | None = None  # set in the worker only

        def run_job(job_id: int) -> None:
            if self.handler:
                self.handler(job_id)

        self._task = self.huey.task(name="run_job")(run_job)

    def announce(self, job_id: int) -> None:
        """A lost message loses no job: the sweep announces queued jobs again."""
        for _ in range(2):  # the first try fails after PostgreSQL restarts
            try:
                self._task(job_id)
            except Exception as error:
                logger.warning("could not queue job %s: %s", job_id, type(error).__name__)
            else:
                return

    def announce_again(self, job_ids: list[int]) -> None:
        """Only into an empty queue, or it would grow for as long as the workers are busy."""
        if job_ids and not self.huey.pending_count():
            for job_id in job_ids:
                self.announce(job_id)

    def close(self) -> None:
        self.huey.storage.close()
