"""Analysis and suggestions as callers get them: limits checked, offsets in their units."""

from dataclasses import replace

from app.errors import TooLarge
from app.services import Services
from app.writing.offsets import Offsets
from app.writing.scheduler import Priority
from app.writing.schemas import (
    AnalyzeReply,
    AnalyzeRequest,
    Candidate,
    Sentence,
    SuggestReply,
    SuggestRequest,
    TextRequest,
)
from ml.ranking.adaptation import Adaptation
from ml.results import Suggestions


def checked_offsets(services: Services, body: TextRequest) -> Offsets:
    limit = services.settings.max_text_chars
    if len(body.text) > limit:
        raise TooLarge(
            f"The text has {len(body.text):,} characters, and the limit is {limit:,}. "
            "Send it in parts, or raise PLAINER_MAX_TEXT_CHARS."
        )
    return Offsets(body.text, body.offsets)


def analyze(services: Services, body: AnalyzeRequest) -> AnalyzeReply:
    offsets = checked_offsets(services, body)
    analysis = services.models.call(
        Priority.ANALYZE,
        lambda engine: engine.analyze(
            body.text, grade=body.grade, format=body.format, protect_quotes=body.protect_quotes
        ),
    )
    return AnalyzeReply(
        highlights=[
            replace(h, start=offsets.outward(h.start), end=offsets.outward(h.end))
            for h in analysis.highlights
        ],
        sentences=[Sentence(**offsets.span(*sentence)) for sentence in analysis.sentences],
        readability=analysis.readability,
        warnings=analysis.warnings,
    )


def suggest(services: Services, body: SuggestRequest, adaptation: Adaptation) -> Suggestions:
    offsets = checked_offsets(services, body)
    start, end = offsets.inward(body.start), offsets.inward(body.end)
    return services.models.call(
        Priority.PREFETCH if body.prefetch else Priority.CLICK,
        lambda engine: engine.suggester.suggest(body.text, start, end, body.grade, adaptation),
    )


def suggest_reply(
    body: SuggestRequest, found: Suggestions, list_id: str, model: str
) -> SuggestReply:
    offsets = Offsets(body.text, body.offsets)
    candidates = [
        Candidate(
            text=candidate.text,
            score=candidate.score,
            sources=list(candidate.sources),
            edit=replace(
                candidate.edit,
                start=offsets.outward(candidate.edit.start),
                end=offsets.outward(candidate.edit.end),
            ),
        )
        for candidate in found.candidates
    ]
    return SuggestReply(id=list_id, model=model, candidates=candidates)
