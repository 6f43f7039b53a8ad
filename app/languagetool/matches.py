"""Highlights with their suggestions, in the shape of LanguageTool's matches."""

import time
from bisect import bisect_right
from typing import Any

from app.languagetool.annotated import Annotated
from app.writing.adviser import Adviser
from app.writing.offsets import Offsets
from ml.results import Edit, Highlight
from ml.text.spans import Span

_CONTEXT_CHARS = 40
_SECONDS_FOR_SUGGESTIONS = 20  # clients give up on a slower reply
_RULE = {
    "id": "PLAINER_HARD_WORD",
    "description": "Words and phrases that are hard to read",
    "issueType": "style",
    "category": {"id": "PLAIN_ENGLISH", "name": "Plain English"},
}


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _match(
    given: Annotated,
    offsets: Offsets,
    highlight: Highlight,
    sentence: Span,
    edits: list[Edit],
    explanation: str | None,
) -> dict[str, Any] | None:
    text = given.text
    # A match is one span, so it takes in whatever any of its replacements changes.
    start = min((edit.start for edit in edits), default=highlight.start)
    end = max((edit.end for edit in edits), default=highlight.end)
    if not (place := given.locate(start, end)):
        return None
    before = text[max(0, start - _CONTEXT_CHARS) : start]
    advice = (
        f"It means: {explanation}."
        if explanation
        else "Try a simpler word."
        if edits
        else "Explain it if it must stay."
    )
    return {
        "message": f"“{highlight.text}” may be hard for your readers. {advice}",
        "shortMessage": "Hard word",
        "offset": offsets.outward(place[0]),
        "length": offsets.outward(place[1]) - offsets.outward(place[0]),
        "replacements": [
            {"value": text[start : e.start] + e.text + text[e.end : end]} for e in edits
        ],
        "context": {
            "text": (before + text[start : end + _CONTEXT_CHARS]).replace("\n", " "),
            "offset": _utf16_length(before),
            "length": _utf16_length(text[start:end]),
        },
        "sentence": sentence.of(text),
        "type": {"typeName": "Hint"},
        "rule": _RULE,
        "ignoreForIncompleteSentence": False,
        "contextForSureMatch": 0,
    }


def find_matches(
    adviser: Adviser, given: Annotated, grade: int
) -> tuple[list[dict[str, Any]], bool]:
    """The matches, and whether time ran out before each had its replacements."""
    analysis = adviser.analyze(given.text, grade)
    offsets, starts = Offsets(given.source, "utf16"), [s.start for s in analysis.sentences]
    deadline, incomplete = time.monotonic() + _SECONDS_FOR_SUGGESTIONS, False
    spans = [Span(highlight.start, highlight.end) for highlight in analysis.highlights]
    answers = adviser.suggest_each(given.text, spans, grade)
    matches, taken = [], 0
    for index, highlight in enumerate(analysis.highlights):
        edits, explanation = [], None
        incomplete = time.monotonic() > deadline
        if not incomplete:
            found, ruling = next(answers)
            edits, explanation = [c.edit for c in found.candidates], ruling.explanation
        limit = next((h.start for h in analysis.highlights[index + 1 : index + 2]), len(given.text))
        own = (highlight.start, highlight.end)
        edits = [
            edit
            for edit in edits
            if (edit.start, edit.end) == own
            or (taken <= edit.start and edit.end <= limit and given.is_plain(edit.start, edit.end))
        ]
        sentence = analysis.sentences[bisect_right(starts, highlight.start) - 1]
        if match := _match(given, offsets, highlight, sentence, edits, explanation):
            matches.append(match)
        taken = max((edit.end for edit in edits), default=highlight.end)
    return matches, incomplete
