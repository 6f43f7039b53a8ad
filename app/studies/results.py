"""Progress, Par4Sim's Table 1, and exports. Exports name workers by pseudonym only."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.documents.edits import word_edits
from app.learning import par4sim
from app.learning.tables import Vote
from app.spreadsheets import write_csv
from app.studies import quality
from app.studies.tables import Assignment, AssignmentList, Batch, Study, Task, Worker

_COLUMNS = (
    "id", "batch", "task", "worker", "country", "seconds", "edits", "attention_passed", "agreement",
    "confirmed", "excluded", "platform_status", "comment", "original", "text",
)  # fmt: skip


def batch_progress(study: Study) -> list[dict[str, int]]:
    return [
        {
            "batch": batch.number,
            "closed": batch.closed,
            "tasks": len(batch.tasks),
            "places": len(batch.tasks) * study.design.workers_per_task,
            "working": sum(a.holds_place and not a.submitted_at for a in taken),
            "submitted": sum(bool(a.submitted_at) for a in taken),
            "confirmed": sum(a.confirmed for a in taken),
        }
        for batch in study.batches
        for taken in [[assignment for task in batch.tasks for assignment in task.assignments]]
    ]


def participation(session: Session, study: Study) -> dict[str, dict[str, int]]:
    """Table 1. A visitor took a task and submitted none."""
    workers = session.scalars(select(Worker).filter_by(study_id=study.id)).all()
    finished = set(
        session.scalars(select(Assignment.worker_id).where(Assignment.submitted_at.is_not(None)))
    )
    table = {}
    for name, submitted in (("workers", True), ("visitors", False)):
        group = [worker for worker in workers if (worker.user_id in finished) == submitted]
        votes = select(func.count()).where(Vote.user_id.in_([worker.user_id for worker in group]))
        table[name] = {
            "instances": session.scalar(votes) or 0,
            "people": len(group),
            "countries": len({worker.country.casefold() for worker in group if worker.country}),
        }
    return table


def submissions(session: Session, study: Study) -> list[dict[str, Any]]:
    agreement = quality.agreement(session, study.id)
    query = (
        select(Assignment)
        .join(Task)
        .join(Batch)
        .filter_by(study_id=study.id)
        .order_by(Assignment.id)
    )
    return [
        {
            "id": assignment.id,
            "batch": assignment.task.batch.number,
            "task": assignment.task.number,
            "worker": assignment.worker.pseudonym,
            "country": assignment.worker.country,
            "seconds": quality.seconds_on_task(assignment),
            "edits": quality.count_edits(assignment),
            "attention_passed": quality.passed_attention_check(assignment),
            "agreement": agreement.get(assignment.id),
            "confirmed": assignment.confirmed,
            "excluded": assignment.worker.excluded,
            "platform_status": assignment.platform_status,
            "comment": assignment.comment,
            "original": quality.task_text(assignment.task),
            "text": assignment.text,
        }
        for assignment in session.scalars(query.where(Assignment.submitted_at.is_not(None)))
    ]


def marked_changes(original: str, text: str) -> Iterator[tuple[str, str, str]]:
    """(unchanged, removed, added), in order."""
    position = 0
    for edit in word_edits(original, text):
        yield original[position : edit.start], original[edit.start : edit.end], edit.text
        position = edit.end
    yield original[position:], "", ""


def submissions_csv(session: Session, study: Study) -> str:
    return write_csv(
        _COLUMNS, ([row[name] for name in _COLUMNS] for row in submissions(session, study))
    )


def votes_tsv(session: Session, study: Study) -> str:
    """Par4Sim's format, with the batch as the iteration."""
    query = (
        select(AssignmentList.list_id, Task.hit_id, Task.number, Batch.number)
        .select_from(AssignmentList)
        .join(Assignment)
        .join(Task)
        .join(Batch)
        .where(Batch.study_id == study.id, Assignment.confirmed)
    )
    origins = {
        key: (hit or f"batch{batch}-task{task}", batch)
        for key, hit, task, batch in session.execute(query)
    }
    return "".join(par4sim.export_rows(session, study.scope, origins))
