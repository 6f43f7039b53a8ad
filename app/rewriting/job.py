"""The worker's side of a rewrite job."""

from dataclasses import asdict
from functools import partial

from sqlalchemy import select, update
from sqlalchemy.orm import undefer

from app.database import Database, upsert
from app.glossary.entries import glossary_for
from app.jobs import lifecycle
from app.jobs.lifecycle import Outcome, Report
from app.jobs.tables import Job
from app.rewriting import store
from app.rewriting.order import Order, outward
from app.rewriting.schemas import RewriteRequest
from app.rewriting.tables import LongRewrite, RewrittenSentence
from app.services import Services
from ml.results import SentenceRewrite


def run(services: Services, job_id: int) -> None:
    lifecycle.run(services.database, job_id, partial(_rewrite, services))


def _rewrite(services: Services, job: Job, report: Report) -> Outcome:
    cancelled = Outcome("cancelled", "Its writer cancelled it.")
    with services.database.begin() as session:
        query = select(LongRewrite).filter_by(job_id=job.id).options(undefer(LongRewrite.request))
        if not (rewrite := session.scalar(query)):
            return cancelled
        glossary = glossary_for(session, rewrite.user_id)
        first = store.count_done(session, rewrite.id)  # an earlier attempt's work stands
    order = Order(services.models, RewriteRequest.model_validate(rewrite.request))
    sentences = order.sentences()
    save = partial(_save, services.database, rewrite.id, len(sentences))
    if not save({}):
        return cancelled
    for position in range(first, len(sentences)):
        (result,) = outward([order.rewrite(sentences[position], glossary)], order.offsets)
        if not save({position: result}):
            return cancelled
        report((position + 1) / len(sentences))
    return Outcome("done", "")


def _save(
    database: Database, rewrite_id: str, total: int, results: dict[int, SentenceRewrite]
) -> bool:
    """False if the job was cancelled. The update holds the row against a delete meanwhile."""
    hold = update(LongRewrite).filter_by(id=rewrite_id).values(total=total)
    with database.begin() as session:
        if not session.scalar(hold.returning(LongRewrite.id)):
            return False
        for position, result in results.items():
            row = {"rewrite_id": rewrite_id, "position": position, "result": asdict(result)}
            session.execute(upsert(session, RewrittenSentence).values(row).on_conflict_do_nothing())
    return True
