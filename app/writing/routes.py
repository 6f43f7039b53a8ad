from fastapi import APIRouter

from app.accounts.identity import Caller
from app.learning import log, rankers
from app.learning.preferences import preferences_of
from app.services import ServicesDep
from app.writing import service
from app.writing.scheduler import Priority
from app.writing.schemas import (
    AnalyzeReply,
    AnalyzeRequest,
    SpanRequest,
    SuggestReply,
    SuggestRequest,
)
from ml.ranking.adaptation import Adaptation
from ml.results import Complexity

router = APIRouter(prefix="/api/v1", tags=["writing"])


@router.post("/analyze")
def analyze(body: AnalyzeRequest, _: Caller, services: ServicesDep) -> AnalyzeReply:
    """The hard words and phrases, with sentences, readability and warnings."""
    return service.analyze(services, body)


@router.post("/complexity")
def complexity(body: SpanRequest, _: Caller, services: ServicesDep) -> Complexity:
    """How hard one span is."""
    offsets = service.checked_offsets(services, body)
    start, end = offsets.inward(body.start), offsets.inward(body.end)
    return services.models.call(Priority.ANALYZE, lambda e: e.complexity(body.text, start, end))


@router.post("/suggest")
def suggest(body: SuggestRequest, user: Caller, services: ServicesDep) -> SuggestReply:
    """Up to ten replacements for a span, best first."""
    with services.database.begin() as session:
        live = rankers.serving(session, services.feature_signature)
    adaptation = Adaptation(live.ranker, preferences_of(services.database, user))
    found = service.suggest(services, body, adaptation)
    shown = log.new_list(
        user.id, body.text, body.grade, found, live.name, services.feature_signature
    )
    with services.database.begin() as session:
        log.record_list(session, shown)
    return service.suggest_reply(body, found, shown.id, live.name)
