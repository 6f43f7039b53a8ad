"""Signs of careful work. They inform an admin, and reject nobody."""

import re
from collections import defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.documents.edits import word_edits
from app.learning.tables import Vote
from app.studies.tables import Assignment, AssignmentList, Batch, Task

CHECK_OPENING = "To show that you are reading"
_CHECK_WORDS = ("river", "candle", "garden", "pencil", "window", "yellow", "basket", "silver")


def _check_word(task: Task) -> str:
    return _CHECK_WORDS[int(task.id[:4], 16) % len(_CHECK_WORDS)]


def task_text(task: Task) -> str:
    if not task.batch.study.design.attention_check:
        return task.text
    check = f"{CHECK_OPENING}, type {_check_word(task)} in place of this last word: blank."
    return f"{task.text}\n\n{check}"


def passed_attention_check(assignment: Assignment) -> bool | None:
    if not assignment.task.batch.study.design.attention_check:
        return None
    words = re.findall(r"\w+", assignment.text.lower())
    return words[-1:] == [_check_word(assignment.task)]


def count_edits(assignment: Assignment) -> int:
    original = task_text(assignment.task)
    edits = word_edits(original, assignment.text)
    return sum(bool((edit.text + original[edit.start : edit.end]).strip()) for edit in edits)


def seconds_on_task(assignment: Assignment) -> int | None:
    finished = assignment.submitted_at
    return round((finished - assignment.started_at).total_seconds()) if finished else None


def agreement(session: Session, study_id: int) -> dict[int, float]:
    """By assignment: of its choices on items that others also judged, the percentage they share."""
    query = (
        select(Assignment.id, Vote.item, Vote.wording)
        .select_from(Vote)
        .join(AssignmentList, AssignmentList.list_id == Vote.list_id)
        .join(Assignment)
        .join(Task)
        .join(Batch)
        .where(Batch.study_id == study_id, Assignment.submitted_at.is_not(None))
    )
    by_item: dict[str, dict[int, str | None]] = defaultdict(dict)
    for assignment_id, item, wording in session.execute(query):
        by_item[item][assignment_id] = wording
    shared: dict[int, list[bool]] = defaultdict(list)
    for choices in by_item.values():
        for assignment_id, wording in choices.items() if len(choices) > 1 else ():
            shared[assignment_id].append(list(choices.values()).count(wording) > 1)
    return {key: 100 * sum(flags) / len(flags) for key, flags in shared.items()}
