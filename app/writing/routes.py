from fastapi import APIRouter

from app.accounts.identity import Caller
from app.learning import log
from app.scheduler import Priority
from app.services import ServicesDep
from app.writing import service
from app.writing.adviser import Adviser
from app.writing.schemas import (
    AnalyzeReply,
    AnalyzeRequest,
    Counts,
    ReadabilityReply,
    SpanRequest,
    SuggestReply,
    SuggestRequest,
)
from ml.results import Complexity

router = APIRouter(prefix="/api/v1", tags=["writing"])


@router.post("/analyze")
def analyze(body: AnalyzeRequest, user: Caller, services: ServicesDep) -> AnalyzeReply:
    """The hard words and phrases, with sentences, readability and warnings."""
    offsets = service.checked_offsets(services.settings, body)
    analysis = Adviser.for_analysis(services, user).analyze(
        body.text, body.grade, markdown=body.markdown, protect_quotes=body.protect_quotes
    )
    return service.analyze_reply(analysis, offsets)


@router.post("/readability")
def readability(body: Counts, _: Caller) -> ReadabilityReply:
    """The scores of a text that was analysed in parts, from the sums of the parts' counts."""
    return service.readability_reply(body)


@router.post("/complexity")
def complexity(body: SpanRequest, _: Caller, services: ServicesDep) -> Complexity:
    """How hard one span is."""
    offsets = service.checked_offsets(services.settings, body)
    start, end = offsets.inward(body.start), offsets.inward(body.end)
    return services.models.call(Priority.ANALYZE, lambda e: e.complexity(body.text, start, end))


@router.post("/suggest")
def suggest(body: SuggestRequest, user: Caller, services: ServicesDep) -> SuggestReply:
    """Up to ten replacements for a span, best first."""
    offsets = service.checked_offsets(services.settings, body)
    start, end = offsets.inward(body.start), offsets.inward(body.end)
    priority = Priority.PREFETCH if body.prefetch else Priority.CLICK
    services.models.admit(priority)
    adviser = Adviser.of(services, user)
    found, ruling = adviser.suggest(body.text, start, end, body.grade, priority)
    model = adviser.live.name
    shown = log.new_list(user.id, body.text, body.grade, found, model, services.feature_signature)
    with services.database.begin() as session:
        log.record_list(session, shown)
    return service.suggest_reply(shown.id, model, found, ruling, offsets)
