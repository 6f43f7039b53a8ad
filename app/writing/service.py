"""Between the API's terms and the engine's: limits, and offsets in the caller's units."""

from dataclasses import replace

from app.errors import TooLarge
from app.settings import Settings
from app.writing.offsets import Offsets
from app.writing.schemas import (
    AnalyzeReply,
    Candidate,
    Counts,
    Explanation,
    ReadabilityReply,
    Sentence,
    SuggestReply,
    TextRequest,
)
from ml.complexity.highlighter import length_warnings
from ml.glossary import Ruling
from ml.results import Analysis, Edit, Suggestions
from ml.text.readability import from_counts


def check_length(settings: Settings, text: str) -> None:
    if len(text) > settings.max_text_chars:
        raise TooLarge(
            f"The text has {len(text):,} characters, and the limit is "
            f"{settings.max_text_chars:,}. Send it in parts, or raise PLAINER_MAX_TEXT_CHARS."
        )


def checked_offsets(settings: Settings, body: TextRequest) -> Offsets:
    check_length(settings, body.text)
    return Offsets(body.text, body.offsets)


def analyze_reply(analysis: Analysis, offsets: Offsets) -> AnalyzeReply:
    out = offsets.outward
    return AnalyzeReply(
        highlights=[replace(h, start=out(h.start), end=out(h.end)) for h in analysis.highlights],
        sentences=[Sentence(start=out(start), end=out(end)) for start, end in analysis.sentences],
        readability=analysis.readability,
        warnings=analysis.warnings,
    )


def readability_reply(counts: Counts) -> ReadabilityReply:
    measured = from_counts(**counts.model_dump())
    return ReadabilityReply(readability=measured, warnings=length_warnings(measured))


def suggest_reply(
    list_id: str, model: str, found: Suggestions, ruling: Ruling, offsets: Offsets
) -> SuggestReply:
    def moved(edit: Edit) -> Edit:
        return Edit(offsets.outward(edit.start), offsets.outward(edit.end), edit.text)

    candidates = [
        Candidate(text=c.text, score=c.score, sources=list(c.sources), edit=moved(c.edit))
        for c in found.candidates
    ]
    explanation = None
    if text := ruling.explanation:
        insertion = Edit(ruling.term_end, ruling.term_end, f" ({text})")
        explanation = Explanation(text=text, edit=moved(insertion))
    return SuggestReply(id=list_id, model=model, candidates=candidates, explanation=explanation)
