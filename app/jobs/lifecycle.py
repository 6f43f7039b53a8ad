"""A job's life in the jobs table: queued, claimed under a lease, finished or swept up."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Update, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from app.database import Database, upsert, utcnow
from app.jobs.tables import Job
from app.logs import log_failure
from ml.errors import PlainerError

LEASE = timedelta(seconds=60)
_HEARTBEAT_SECONDS = 2.0
_MOST_ATTEMPTS = 3
_held: set[Job] = set()  # by this process
logger = logging.getLogger(__name__)


@dataclass
class Outcome:
    status: str
    reason: str
    result: dict[str, Any] = field(default_factory=dict)
    # Runs in the transaction that finishes the job, so a killed job changes nothing.
    commit: Callable[[Session, "Outcome"], None] = lambda session, outcome: None


Report = Callable[[float], None]


def submit(
    database: Database, kind: str, scope: str, trigger: str, slot: datetime | None = None
) -> Job:
    """Queue a job, or return the one of its kind that is already waiting or running."""
    key = f"{kind}:{scope}"
    values = {"kind": kind, "scope": scope, "trigger": trigger, "active_key": key, "slot": slot}
    clash = (Job.active_key == key) | (Job.slot == slot) if slot else Job.active_key == key
    while True:
        with database.begin() as session:
            add = upsert(session, Job).values(values).on_conflict_do_nothing().returning(Job)
            # Look first, because an insert that clashes still uses up an id.
            if job := session.scalar(select(Job).where(clash)) or session.scalar(add):
                return job


def _while_leased(job: Job) -> Update:
    return update(Job).where(Job.id == job.id, Job.attempt == job.attempt, Job.status == "running")


def _claim(database: Database, job_id: int) -> Job | None:
    statement = update(Job).where(Job.id == job_id, Job.status == "queued")
    values = {"status": "running", "attempt": Job.attempt + 1, "heartbeat": utcnow()}
    with database.begin() as session:
        return session.scalar(statement.values(values).returning(Job))


def _finish(database: Database, job: Job, outcome: Outcome) -> None:
    values = {"status": outcome.status, "active_key": None, "progress": 1.0}
    with database.begin() as session:
        if finished := session.scalar(_while_leased(job).values(values).returning(Job)):
            outcome.commit(session, outcome)
            finished.status, finished.reason = outcome.status, outcome.reason
            finished.result = outcome.result
            fields = {"job": job.id, "kind": job.kind, "status": outcome.status}
            logger.info("job finished", extra={"fields": fields})


def run(database: Database, job_id: int, work: Callable[[Job, Report], Outcome]) -> None:
    """Do a queued job. If another process has claimed it, do nothing."""
    if not (job := _claim(database, job_id)):
        return
    progress, done = [0.0], threading.Event()

    def beat() -> None:
        while not done.wait(_HEARTBEAT_SECONDS):
            try:
                with database.begin() as session:
                    session.execute(
                        _while_leased(job).values(heartbeat=utcnow(), progress=progress[0])
                    )
            except (OperationalError, PoolTimeout):
                logger.warning("job %s missed a heartbeat", job_id)

    threading.Thread(target=beat, daemon=True).start()
    _held.add(job)
    try:
        _finish(database, job, work(job, lambda share: progress.__setitem__(0, share)))
    except OperationalError as error:
        log_failure(logger, error)  # not the job's fault: the lease runs out, and it runs again
    except Exception as error:
        log_failure(logger, error)
        cause = (
            error if isinstance(error, PlainerError) else f"{type(error).__name__}: see the log."
        )
        _finish(database, job, Outcome("failed", f"Nothing was changed. {cause}"))
    finally:
        done.set()
        _held.discard(job)


def hand_back(database: Database) -> None:
    """Queue this process's running jobs again, so that nobody waits for their leases to end."""
    for job in _held.copy():
        with database.begin() as session:
            session.execute(_while_leased(job).values(status="queued", progress=0.0))


def sweep(database: Database, now: datetime) -> list[int]:
    """Requeue or fail jobs whose worker died. Returns the ids that are waiting."""
    stale = update(Job).where(Job.status == "running", Job.heartbeat < now - LEASE)
    reason = f"It was cut off {_MOST_ATTEMPTS} times. Check the worker's memory and its log."
    with database.begin() as session:
        given_up = {"status": "failed", "active_key": None, "reason": reason}
        session.execute(stale.where(Job.attempt >= _MOST_ATTEMPTS).values(given_up))
        session.execute(stale.values(status="queued", progress=0.0))
        return list(session.scalars(select(Job.id).filter_by(status="queued").order_by(Job.id)))
