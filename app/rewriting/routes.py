from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query

from app.accounts.identity import Caller
from app.errors import Conflict, TooLarge
from app.glossary.entries import glossary_for
from app.rewriting import store
from app.rewriting.order import Order, outward
from app.rewriting.passage import Passage
from app.rewriting.schemas import JobReply, RewriteRequest
from app.services import ServicesDep
from app.web.schemas import RowKey
from app.writing import service
from app.writing.schemas import FormattedRequest
from ml.results import Grades, Rewrite

router = APIRouter(prefix="/api/v1", tags=["rewriting"])


@router.post("/grade")
def grade(body: FormattedRequest, _: Caller, services: ServicesDep) -> Grades:
    """The estimated school grade of each sentence, and of the whole."""
    offsets = service.checked_offsets(services.settings, body)
    passage = Passage(services.models, body.text, body.markdown)
    grades = Grades.of(body.text, passage.grades(passage.sentences()))
    return replace(grades, sentences=outward(grades.sentences, offsets))


@router.post("/rewrite")
def rewrite(body: RewriteRequest, user: Caller, services: ServicesDep) -> Rewrite:
    """Rewrite the sentences that are above the grade. Nothing is stored."""
    service.check_length(services.settings, body.text)
    order, limit = Order(services.models, body), services.settings.max_rewrite_chars
    if order.length > limit:
        raise TooLarge(
            f"There are {order.length:,} characters to rewrite, and the limit is {limit:,}. "
            "Send them to /api/v1/rewrites as a job, or raise PLAINER_MAX_REWRITE_CHARS."
        )
    with services.database.begin() as session:
        glossary = glossary_for(session, user.id)
    result = Rewrite.of(body.text, [order.rewrite(span, glossary) for span in order.sentences()])
    return replace(result, sentences=outward(result.sentences, order.offsets))


@router.post("/rewrites", status_code=202)
def start_job(body: RewriteRequest, user: Caller, services: ServicesDep) -> JobReply:
    """Have the worker rewrite a long text, which is stored until you delete it, or for a day."""
    if not user.learning:
        raise Conflict(
            "A job stores your text while it runs, and you have turned learning off. "
            "Send the text to /api/v1/rewrite in parts, or turn learning on."
        )
    service.check_length(services.settings, body.text)
    Order(services.models, body)  # a bad span is refused now, not by the worker
    with services.database.begin() as session:
        added = store.add(session, user.id, body, services.settings.max_rewrite_jobs)
        reply = store.reply(session, added)
    services.queue.announce(added.job_id)
    return reply


@router.get("/rewrites")
def list_jobs(user: Caller, services: ServicesDep) -> list[JobReply]:
    """Oldest first, without their text."""
    with services.database.begin() as session:
        return [store.reply(session, each, None) for each in store.all_of(session, user.id)]


@router.get("/rewrites/{rewrite_id}")
def read_job(
    rewrite_id: RowKey,
    user: Caller,
    services: ServicesDep,
    skip: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> JobReply:
    """Progress, with the sentences that are ready after the first `skip`."""
    with services.database.begin() as session:
        return store.reply(session, store.find(session, user.id, rewrite_id), skip)


@router.delete("/rewrites/{rewrite_id}", status_code=204)
def delete_job(rewrite_id: RowKey, user: Caller, services: ServicesDep) -> None:
    """Cancel it if it is unfinished, and delete its text and results."""
    with services.database.begin() as session:
        session.delete(store.find(session, user.id, rewrite_id))
