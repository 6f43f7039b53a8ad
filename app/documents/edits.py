"""What changed between a file's paragraphs and the editor's, as small as it can be made."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import accumulate

from ml.results import Edit
from ml.text.spans import Span

_PIECE = re.compile(r"[\w\u00ad]+|.", re.DOTALL)
_MOST_COMPARISONS = 2_000_000  # past this, an exact diff is too slow
_MOST_PAIRINGS = 10_000
_MOST_ANCHORS = 100
_Hunk = tuple[int, int, int, int]


@dataclass(frozen=True)
class Part:
    """A paragraph of a file."""

    start: int  # in the file's text
    text: str
    fixed: list[Span]  # words in `text` that a rewrite must leave in place


@dataclass
class Plan:
    """By the index of the file's paragraph."""

    texts: dict[int, str | None] = field(default_factory=dict)  # None removes it
    inserted_after: dict[int, list[str]] = field(default_factory=dict)  # -1 is the very start


def _hunks(old: Sequence[str], new: Sequence[str]) -> list[_Hunk]:
    shared = min(len(old), len(new))
    head = next((n for n in range(shared) if old[n] != new[n]), shared)
    tail = next((n for n in range(shared - head) if old[-1 - n] != new[-1 - n]), shared - head)
    a, b = old[head : len(old) - tail], new[head : len(new) - tail]
    opcodes = SequenceMatcher(
        None, a, b, autojunk=len(a) * len(b) > _MOST_COMPARISONS
    ).get_opcodes()
    return [
        (i + head, j + head, k + head, m + head) for tag, i, j, k, m in opcodes if tag != "equal"
    ]


def _places(words: str, text: str) -> list[int]:
    return [match.start() for match in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text)]


def word_edits(old: str, new: str, anchors: Sequence[Span] = ()) -> list[Edit]:
    """Whole words are replaced, so that a tracked change reads well.

    An anchor is a span of `old` with formatting of its own; the more important come first. If its
    words have moved, the text is edited around it.
    """
    for number, anchor in enumerate(anchors[:_MOST_ANCHORS]):
        before, after = (_places(anchor.of(old), text) for text in (old, new))
        if len(before) != len(after) or anchor.start not in before:
            continue
        (start, end), place = anchor, after[before.index(anchor.start)]
        rest = anchors[number + 1 : _MOST_ANCHORS]
        earlier = [other for other in rest if other.end <= start]
        later = [Span(first - end, last - end) for first, last in rest if first >= end]
        return word_edits(old[:start], new[:place], earlier) + [
            Edit(edit.start + end, edit.end + end, edit.text)
            for edit in word_edits(old[end:], new[place + end - start :], later)
        ]
    return _plain_edits(old, new)


def _plain_edits(old: str, new: str) -> list[Edit]:
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    offsets = [0, *accumulate(map(len, before))]
    return [
        Edit(offsets[i], offsets[j], "".join(after[k:m])) for i, j, k, m in _hunks(before, after)
    ]


def _pairs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Match every paragraph of the shorter side, in order, to the one that it most resembles."""
    if len(old) > len(new):
        yield from ((i, k) for k, i in _pairs(new, old))
        return
    first = 0
    for i, text in enumerate(old):
        words, spare = set(text.split()), len(new) - len(old) + i
        choices = range(first, spare + 1 if len(old) * len(new) <= _MOST_PAIRINGS else first + 1)
        first = max(choices, key=lambda k: len(words.intersection(new[k].split()))) + 1
        yield i, first - 1


def plan(old: Sequence[str], new: Sequence[str]) -> Plan:
    hunks = _hunks(old, new)
    if len(old) == len(new):
        # A diff can pair repeated paragraphs, such as table cells, out of step.
        in_place = {i: text for i, text in enumerate(new) if text != old[i]}
        if len(in_place) <= sum(max(j - i, m - k) for i, j, k, m in hunks):
            return Plan(dict(in_place))
    result = Plan()
    for i, j, k, m in hunks:
        origins = {k + b: i + a for a, b in _pairs(old[i:j], new[k:m])}
        result.texts |= dict.fromkeys(range(i, j))
        anchor = i - 1
        for index in range(k, m):
            if index in origins:
                anchor = origins[index]
                result.texts[anchor] = new[index]
            else:
                result.inserted_after.setdefault(anchor, []).append(new[index])
    return result
