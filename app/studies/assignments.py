"""A worker's place in a task: taking it, keeping it, submitting, and whether the work counts."""

import hmac
from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.accounts import users
from app.accounts.credentials import digest
from app.database import utcnow
from app.errors import Conflict, NotFound
from app.learning import rankers
from app.learning.tables import Vote
from app.studies import batches, quality
from app.studies.tables import Assignment, AssignmentList, Study, Task, Worker
from ml.errors import InvalidInput

HOLD = timedelta(minutes=15)  # an open page renews it every minute


def _signed(study: Study, *parts: str) -> str:
    return hmac.new(study.secret.encode(), repr(parts).encode(), "sha256").hexdigest()


def receipt(assignment: Assignment) -> str:
    return _signed(assignment.task.batch.study, "receipt", str(assignment.id))[:16]


def find_task(session: Session, task_id: str) -> Task:
    if task := session.get(Task, task_id):
        return task
    raise NotFound("There is no such task. Check the link.")


def _worker(session: Session, study: Study, platform_id: str) -> Worker:
    if not (
        worker := session.scalar(
            select(Worker).filter_by(study_id=study.id, platform_id=platform_id)
        )
    ):
        pseudonym = _signed(study, "worker", platform_id)[:12]
        user = users.built_in(session, f"(worker {pseudonym})", "outsider")
        worker = Worker(
            user_id=user.id, study_id=study.id, platform_id=platform_id, pseudonym=pseudonym
        )
        session.add(worker)
    return worker


def _check_room(task: Task) -> None:
    if task.batch.closed:
        raise Conflict("This task is closed. Please return it.")
    if (
        sum(other.holds_place for other in task.assignments)
        >= task.batch.study.design.workers_per_task
    ):
        raise Conflict("This task has all the workers that it needs. Please return it.")


def start(session: Session, task: Task, platform_id: str, visit: str) -> tuple[Assignment, str]:
    """Take a place, or come back to one. Returns it with the key for the worker's later calls.

    A worker's id is no secret, so coming back also needs the id of the visit.
    """
    study = task.batch.study
    batches.lock(session, study)
    worker = _worker(session, study, platform_id)
    key = _signed(study, "key", task.id, platform_id, visit)
    assignment = next((a for a in task.assignments if a.worker_id == worker.user_id), None)
    if assignment and assignment.visit == visit:
        hold(session, assignment)
        return assignment, key
    if assignment and assignment.holds_place:
        raise Conflict("You have already done this task, or have it open elsewhere.")
    _check_room(task)
    if assignment:  # an abandoned go: this one starts clean
        for link in session.scalars(select(AssignmentList).filter_by(assignment_id=assignment.id)):
            session.delete(link)
    else:
        session.add(assignment := Assignment(task_id=task.id, worker_id=worker.user_id))
    assignment.visit, assignment.key_hash = visit, digest(key)
    assignment.text, assignment.comment = quality.task_text(task), ""
    assignment.started_at, assignment.held_until = utcnow(), utcnow() + HOLD
    session.flush()
    return assignment, key


def hold(session: Session, assignment: Assignment) -> None:
    """Renew the place. One that lapsed is taken again only if there is still room."""
    batches.lock(session, assignment.task.batch.study)
    if not assignment.holds_place:
        _check_room(assignment.task)
    assignment.held_until = utcnow() + HOLD


def submit(session: Session, assignment: Assignment) -> None:
    design = assignment.task.batch.study.design
    if quality.count_edits(assignment) < design.least_edits and not assignment.comment.strip():
        raise InvalidInput(
            f"Make {design.least_edits} changes, or say in a comment why none is needed."
        )
    assignment.submitted_at = utcnow()
    # MTurk's parameters are unsigned, so its work waits for MTurk's own list, or an admin.
    assignment.confirmed = design.platform != "mturk"
    recount(session, assignment)


def recount(session: Session, assignment: Assignment) -> None:
    counts = assignment.confirmed and not assignment.worker.excluded
    lists = select(AssignmentList.list_id).filter_by(assignment_id=assignment.id)
    changed = (
        update(Vote).where(Vote.list_id.in_(lists), Vote.counted != counts).values(counted=counts)
    )
    if session.scalars(changed.returning(Vote.item)).all() and not counts:
        rankers.mark_for_forgetting(session, assignment.task.batch.study.scope)


def confirm(session: Session, assignment: Assignment) -> None:
    assignment.confirmed = True
    recount(session, assignment)


def set_excluded(session: Session, worker: Worker, *, excluded: bool) -> None:
    worker.excluded = excluded
    for assignment in session.scalars(select(Assignment).filter_by(worker_id=worker.user_id)):
        recount(session, assignment)


def find_submission(session: Session, assignment_id: int) -> Assignment:
    assignment = session.get(Assignment, assignment_id)
    if assignment and assignment.submitted_at:
        return assignment
    raise NotFound(f"There is no submission {assignment_id}. The study's page lists them all.")


def next_task(study: Study, platform_id: str) -> Task:
    """The task that this worker is in the middle of, or else the emptiest one new to them."""
    design, free = study.design, []
    for task in (task for batch in study.batches if not batch.closed for task in batch.tasks):
        own = next((a for a in task.assignments if a.worker.platform_id == platform_id), None)
        # Prolific pays for one task, so its workers are led back to the one that they did.
        if own and own.holds_place and (not own.submitted_at or design.platform == "prolific"):
            return task
        taken = sum(other.holds_place for other in task.assignments)
        if not (own and own.submitted_at) and taken < design.workers_per_task:
            free.append((taken, task.number, task))
    if not free:
        raise Conflict("This study has no task left for you. Thank you for coming.")
    return min(free, key=lambda entry: entry[:2])[2]
