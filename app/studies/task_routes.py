"""A worker's API. A task's id opens that task only, and a worker's key only their own work."""

import random
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts import throttle
from app.accounts.credentials import digest
from app.accounts.identity import bearer_token
from app.errors import Conflict, LoginRequired, NotFound, TooLarge
from app.learning import log, rankers
from app.learning.routes import ChoiceReply, ChoiceRequest
from app.learning.tables import RankerVersion
from app.scheduler import Priority
from app.services import Services, ServicesDep
from app.studies import assignments, platforms, quality
from app.studies.design import Design, Prose
from app.studies.highlights import given_highlights
from app.studies.tables import Assignment, AssignmentList, Task
from app.web.schemas import Line, RowKey, Text
from app.writing import service
from app.writing.adviser import Adviser
from app.writing.offsets import Offsets
from app.writing.schemas import (
    AnalyzeReply,
    AnalyzeRequest,
    Counts,
    ReadabilityReply,
    SuggestReply,
    SuggestRequest,
    TextRequest,
)
from ml.errors import InvalidInput
from ml.glossary import Glossary

router = APIRouter(prefix="/api/v1/tasks/{task_id}", tags=["studies"])
_LONGEST_WORK = 25_000


def limit_rate(request: Request, services: Services, link: str) -> None:
    address = request.client.host if request.client else ""
    limit = services.settings.task_requests_per_minute
    throttle.spend(
        services.database,
        f"{link} from {address}",
        limit=limit,
        period=timedelta(minutes=1),
        what="requests for this task",
    )


@dataclass(frozen=True)
class Opened:
    task: Task
    design: Design
    scope: str
    adviser: Adviser
    assignment: Assignment | None  # None in a preview

    def working(self, session: Session) -> Assignment:
        if not self.assignment:
            raise LoginRequired("Accept the task first.")
        return session.get_one(Assignment, self.assignment.id)


def _open(task_id: RowKey, request: Request, services: ServicesDep) -> Opened:
    with services.database.begin() as session:
        task = assignments.find_task(session, task_id)
        batch, study, assignment = task.batch, task.batch.study, None
        if key := bearer_token(request):
            assignment = session.scalar(
                select(Assignment).filter_by(task_id=task_id, key_hash=digest(key))
            )
            if not assignment:
                raise LoginRequired("This is not your place in the task any more. Reload the page.")
        version = session.get(RankerVersion, batch.ranker_id) if batch.ranker_id else None
        frozen = rankers.load(version, services.feature_signature)
    # A worker has an allowance of their own, since a classroom shares one address.
    limit_rate(request, services, f"{task_id} {assignment.id if assignment else ''}")
    return Opened(
        task, study.design, study.scope, Adviser(services.models, Glossary(), frozen), assignment
    )


OpenTask = Annotated[Opened, Depends(_open)]


class Arrival(BaseModel):
    query: dict[Line, Line] = Field(max_length=20)  # the parameters in the task page's address


class Work(BaseModel):
    text: Annotated[Text, Field(max_length=_LONGEST_WORK)]
    comment: Prose = ""
    country: Line = ""


class Submission(Work, Arrival):
    pass


class Place(Work):
    key: str
    hand_over: platforms.HandOver | None  # once the work is submitted


def _offsets(body: TextRequest) -> Offsets:
    if len(body.text) > _LONGEST_WORK:
        raise TooLarge(
            f"A task's text has {_LONGEST_WORK:,} characters at most. Remove what you pasted."
        )
    return Offsets(body.text, body.offsets)


def _store(assignment: Assignment, work: Work) -> None:
    assignment.text, assignment.comment = work.text, work.comment
    assignment.worker.country = work.country.strip()


@router.post("/start")
def start(body: Arrival, opened: OpenTask, services: ServicesDep) -> Place:
    if not (visitor := platforms.visitor(opened.design, body.query, services.settings)):
        raise InvalidInput("This is a preview. Accept the task to work on it.")
    with services.database.begin() as session:
        mine, key = assignments.start(session, session.get_one(Task, opened.task.id), *visitor)
        receipt = assignments.receipt(mine)
        hand_over = (
            platforms.hand_over(opened.design, body.query, receipt, services.settings)
            if mine.submitted_at
            else None
        )
        return Place(
            key=key,
            text=mine.text,
            comment=mine.comment,
            country=mine.worker.country,
            hand_over=hand_over,
        )


@router.put("/work")
def save(body: Work, opened: OpenTask, services: ServicesDep) -> dict[str, int]:
    """Saves the work, renews the place, and counts the edits."""
    with services.database.begin() as session:
        assignments.hold(session, mine := opened.working(session))
        if mine.submitted_at:
            raise Conflict("This work is submitted, and cannot change.")
        _store(mine, body)
        return {"edits": quality.count_edits(mine)}


@router.post("/submit")
def submit(body: Submission, opened: OpenTask, services: ServicesDep) -> platforms.HandOver:
    """A repeat changes nothing and gets the same reply, so a hand-over can be tried again."""
    with services.database.begin() as session:
        assignments.hold(session, mine := opened.working(session))
        if not mine.submitted_at:
            _store(mine, body)
            assignments.submit(session, mine)
        return platforms.hand_over(
            opened.design, body.query, assignments.receipt(mine), services.settings
        )


@router.post("/analyze")
def analyze(body: AnalyzeRequest, opened: OpenTask) -> AnalyzeReply:
    offsets = _offsets(body)
    analysis = opened.adviser.analyze(body.text, opened.design.grade, protect_quotes=False)
    if opened.task.spans is not None:
        analysis = replace(analysis, highlights=given_highlights(opened.task, body.text))
    return service.analyze_reply(analysis, offsets)


@router.post("/readability")
def readability(body: Counts, _: OpenTask) -> ReadabilityReply:
    return service.readability_reply(body)


@router.post("/suggest")
def suggest(body: SuggestRequest, opened: OpenTask, services: ServicesDep) -> SuggestReply:
    offsets, grade, mine = _offsets(body), opened.design.grade, opened.assignment
    priority = Priority.PREFETCH if body.prefetch else Priority.CLICK
    found, ruling = opened.adviser.suggest(
        body.text, offsets.inward(body.start), offsets.inward(body.end), grade, priority
    )
    if opened.design.shuffle:  # the same order each time that this worker opens this list
        random.Random(f"{mine and mine.id} {found.lemma}").shuffle(found.candidates)
    model = opened.adviser.live.name
    shown = log.new_list(
        mine.worker_id if mine else 0, body.text, grade, found, model, services.feature_signature
    )
    if mine and not mine.submitted_at and not shown.sentence.startswith(quality.CHECK_OPENING):
        shown.scope = opened.scope
        with services.database.begin() as session:
            log.record_list(session, shown)
            session.add(AssignmentList(list_id=shown.id, assignment_id=mine.id))
    return service.suggest_reply(shown.id, model, found, ruling, offsets)


def _owner_of(session: Session, opened: Opened, list_id: str) -> Assignment:
    mine, link = opened.working(session), session.get(AssignmentList, list_id)
    if not link or link.assignment_id != mine.id:
        raise NotFound("You have no such list in this task. Ask for suggestions again.")
    return mine


@router.post("/suggestions/{list_id}/seen", status_code=204)
def mark_seen(list_id: RowKey, opened: OpenTask, services: ServicesDep) -> None:
    with services.database.begin() as session:
        log.mark_seen(session, _owner_of(session, opened, list_id).worker_id, list_id)


@router.post("/choices")
def record_choice(body: ChoiceRequest, opened: OpenTask, services: ServicesDep) -> ChoiceReply:
    with services.database.begin() as session:
        mine = _owner_of(session, opened, body.suggestion_id)
        if mine.submitted_at:
            raise Conflict("This work is submitted, and cannot change.")
        log.record_choice(
            session,
            mine.worker_id,
            str(body.id),
            body.suggestion_id,
            body.action,
            body.text,
            counted=False,
        )
    return ChoiceReply(stored=True)
