"""Highlights that the researcher gave, found again in text that the worker is changing."""

from app.studies.tables import Task
from ml.results import Highlight
from ml.text.tokens import tokenize

_GIVEN_SCORE = 0.5


def _neighbours(text: str, start: int, end: int) -> tuple[list[str], list[str]]:
    before, after = (
        tokenize(text, max(0, start - 40), start),
        tokenize(text, end, min(len(text), end + 40)),
    )
    return [token.text for token in before[-2:]], [token.text for token in after[:2]]


def given_highlights(task: Task, text: str) -> list[Highlight]:
    """A span stays while its words, and those on one side of it, do. Spans may nest."""
    found = set()
    for first, last in task.spans or []:
        phrase, (before, after) = task.text[first:last], _neighbours(task.text, first, last)
        start = text.find(phrase) if phrase else -1
        while start >= 0:
            left, right = _neighbours(text, start, start + len(phrase))
            if (left and left == before[-len(left) :]) or (right and right == after[: len(right)]):
                found.add((start, start + len(phrase)))
            start = text.find(phrase, start + 1)
    return [Highlight(start, end, text[start:end], _GIVEN_SCORE) for start, end in sorted(found)]
