"""Rewrite jobs as their writer meets them. Every query names the owner."""

import uuid
from dataclasses import replace
from datetime import datetime, timedelta
from typing import cast

from pydantic import TypeAdapter
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.errors import NotFound, TooManyRequests
from app.jobs.tables import Job
from app.rewriting.schemas import JobReply, JobStatus, RewriteRequest
from app.rewriting.tables import LongRewrite, RewrittenSentence
from app.writing.offsets import Offsets
from ml.results import Rewrite, SentenceRewrite

KIND = "rewrite"
_LIFETIME = timedelta(days=1)  # the shortest retention that an admin can set
_SENTENCES = TypeAdapter(list[SentenceRewrite])


def add(session: Session, user_id: int, body: RewriteRequest, most_unfinished: int) -> LongRewrite:
    unfinished = select(func.count()).select_from(LongRewrite).filter_by(user_id=user_id)
    if (
        session.scalar(unfinished.join(Job).where(Job.active_key.is_not(None))) or 0
    ) >= most_unfinished:
        raise TooManyRequests(
            f"You have {most_unfinished} unfinished rewrite jobs, which is the limit. "
            "Wait for one or cancel it, or raise PLAINER_MAX_REWRITE_JOBS.",
            retry_after=30,
        )
    key = str(uuid.uuid4())
    session.add(job := Job(kind=KIND, scope=key, trigger="writer", active_key=f"{KIND}:{key}"))
    session.flush()
    added = LongRewrite(id=key, user_id=user_id, job_id=job.id, request=body.model_dump())
    session.add(added)
    return added


def find(session: Session, user_id: int, rewrite_id: str) -> LongRewrite:
    if found := session.scalar(select(LongRewrite).filter_by(id=rewrite_id, user_id=user_id)):
        return found
    raise NotFound("You have no such rewrite job. It was cancelled, or is over a day old.")


def all_of(session: Session, user_id: int) -> list[LongRewrite]:
    query = select(LongRewrite).filter_by(user_id=user_id).order_by(LongRewrite.job_id)
    return list(session.scalars(query))


def count_done(session: Session, rewrite_id: str) -> int:
    query = select(func.count()).select_from(RewrittenSentence).filter_by(rewrite_id=rewrite_id)
    return session.scalar(query) or 0


def _sentences(session: Session, rewrite_id: str, skip: int, done: int) -> list[SentenceRewrite]:
    position = RewrittenSentence.position
    query = select(RewrittenSentence.result).filter_by(rewrite_id=rewrite_id).order_by(position)
    return _SENTENCES.validate_python(
        session.scalars(query.where(position >= skip, position < done)).all()
    )


def _whole_text(rewrite: LongRewrite, sentences: list[SentenceRewrite]) -> str:
    text = rewrite.request["text"]
    inward = Offsets(text, rewrite.request["offsets"]).inward
    return Rewrite.of(
        text, [replace(s, start=inward(s.start), end=inward(s.end)) for s in sentences]
    ).text


def reply(session: Session, rewrite: LongRewrite, skip: int | None = 0) -> JobReply:
    """Without the first `skip` sentences; or with no text at all, if that is None."""
    # The status is read first, so "done" never comes with sentences missing.
    job = session.get_one(Job, rewrite.job_id)
    done = count_done(session, rewrite.id)
    is_whole = job.status == "done" and skip is not None
    return JobReply(
        id=rewrite.id,
        status=cast("JobStatus", job.status),
        reason=job.reason,
        done=done,
        total=rewrite.total,
        sentences=[] if skip is None else _sentences(session, rewrite.id, skip, done),
        text=_whole_text(rewrite, _sentences(session, rewrite.id, 0, done)) if is_whole else None,
    )


def delete_all_of(session: Session, user_id: int) -> None:
    session.execute(delete(LongRewrite).filter_by(user_id=user_id))


def expire(session: Session, now: datetime) -> None:
    """The text and the results go with the job."""
    session.execute(delete(Job).where(Job.kind == KIND, Job.created_at < now - _LIFETIME))
