"""Sentence boundaries in text as people paste it: wrapped, listed and abbreviated."""

import re
from collections.abc import Iterator

from ml.text.spans import Span

_LINE = re.compile(r"[^\r\n\u2028\u2029\x0b\x0c]+")
LIST_MARKER = re.compile(
    r"\s*(?:[-*+•◦▪‣·–—]\s+|#{1,6}\s+|>+\s*|\d{1,3}[.)]\s+|\(?(?:[a-z]|[ivx]{1,4}|\d{1,2})\)\s+)"
)
_STANDS_ALONE = re.compile(r"\s*(?:#{1,6}\s|\||```|~~~|[-=*_]{3,}\s*$)")
_ENDING = re.compile(r"(?<![.!?…])[.!?…]+[\"'”’)\]*_\ufffc]*(?=\s)|[。！？]")
_NEXT_WORD = re.compile(r"\s*[\"'“‘(\[*_]*(\w*)")
_LAST_WORD = re.compile(r"[\w.]*$")
_LONGEST_ABBREVIATION = 12
_SHORTEST_WRAP, _LONGEST_WRAP = 45, 130

# These lead into what follows, so they never end a sentence.
_TITLES = frozenset(
    "mr mrs ms mx dr prof rev hon gen col lt sgt capt gov sen rep pres fr messrs mt "
    "e.g i.e cf vs v viz approx".split()
)
# These end one only when a typical first word follows.
_ABBREVIATIONS = frozenset(
    "etc inc ltd co corp bros jr sr st ave rd blvd dept univ no nos fig figs vol ch sec art p pp "
    "para ed eds al fed reg stat pub seq est ca tel ext apt ste ft oz lb lbs tsp tbsp hr hrs "
    "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues thu thurs fri".split()
)
_OPENERS = frozenset(
    "a an the this that these those it he she we they i you there if when while but and so then "
    "however in on at for after before as our your his her their its my do don please what how "
    "why who all some each no take call bring ask".split()
)
_CARRIES_ON = re.compile(r"(?:[,&-]|\b(?:the|an?|of|to|and|or|in|on|at|by|for|with|from|is))$")


def split_sentences(text: str) -> list[Span]:
    """Every non-blank stretch of the text. A heading or a list item is a sentence of its own."""
    return [sentence for block in _blocks(text) for sentence in _split_block(text, block)]


def _blocks(text: str) -> Iterator[Span]:
    """Runs of lines that are joined by hard wraps only."""
    start, end, previous = -1, -1, ""
    for match in _LINE.finditer(text):
        line = match.group()
        if line.isspace():
            continue
        adjacent = text[end : match.start()] in ("\n", "\r\n", "\r")
        if not (previous and adjacent and _is_wrapped(previous, line)):
            if previous:
                yield Span(start, end)
            start = match.start()
        end, previous = match.end(), line
    if previous:
        yield Span(start, end)


def _is_wrapped(line: str, following: str) -> bool:
    if _STANDS_ALONE.match(line) or _STANDS_ALONE.match(following) or LIST_MARKER.match(following):
        return False
    line = line.strip()
    if following.lstrip()[0].islower() or line.endswith(".") or _CARRIES_ON.search(line[-6:]):
        return True
    return _SHORTEST_WRAP <= len(line) <= _LONGEST_WRAP and not line.endswith(":")


def _split_block(text: str, block: Span) -> Iterator[Span]:
    marker = LIST_MARKER.match(text, *block)
    start = block.start
    for ending in _ENDING.finditer(text, marker.end() if marker else start, block.end):
        if _ends_sentence(text, ending, block.end):
            yield from _trimmed(text, start, ending.end())
            start = ending.end()
    yield from _trimmed(text, start, block.end)


def _ends_sentence(text: str, ending: re.Match[str], limit: int) -> bool:
    ahead = _NEXT_WORD.match(text, ending.end(), limit)
    following = ahead.group(1) if ahead else ""
    if following.islower():
        return False
    if ending.group().rstrip("*_") != ".":
        return True
    behind = _LAST_WORD.search(
        text[max(0, ending.start() - _LONGEST_ABBREVIATION) : ending.start()]
    )
    word = behind.group() if behind else ""
    if word.lower() in _TITLES:
        return False
    if re.fullmatch(r"[ap]\.m", word.lower()):
        return following.isalpha() and not following.isupper() and not following.endswith("day")
    is_initials = re.fullmatch(r"[A-Z]|(?:[A-Za-z]{1,2}\.)+[A-Za-z]", word)
    if is_initials or (word.lower() in _ABBREVIATIONS and (word != "no" or following.isdigit())):
        return following.lower() in _OPENERS and not text.startswith(
            ".", ahead.end() if ahead else 0
        )
    return True


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    stretch = text[start:end]
    if stripped := stretch.strip():
        first = start + len(stretch) - len(stretch.lstrip())
        yield Span(first, first + len(stripped))
