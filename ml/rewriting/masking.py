"""Hides what a rewrite must not touch behind stand-ins (X1, X2), and puts it back after."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ml.rewriting.grading import plain
from ml.text.articles import indefinite_article
from ml.text.protected import find_code, find_quotations
from ml.text.sentences import LIST_MARKER
from ml.text.spans import Span

_STAND_IN = re.compile(r"\bX\d+\b")
_PLACED = re.compile(r"(?P<article>\b[Aa]n? )?\bX(?P<number>\d+)\b")
_BRACKETED = re.compile(r"!?\[[^\[\]]*\]|<(\w+)\b[^<>]*>.*?</\1>", re.DOTALL)
_EMPHASIS = re.compile(r"(\*{1,3}|(?<!\w)_{1,3}|~~)(?=\S).+?(?<=\S)\1|[*\\]", re.DOTALL)
_WHOLLY_EMPHASISED = re.compile(r"[*_]*([^*_]+)[*_]*")
_ENDS_SENTENCE = re.compile(r"[.!?][\"'”’)]?\s*$")
_LONGEST_OPEN_QUOTATION = 3  # words; the model can copy so few, and needs them for the sense


class Hidden(NamedTuple):
    span: Span
    text: str  # what comes back in its place
    is_word: bool = False  # it takes a capital at the start of a sentence


def _is_unusual(character: str) -> bool:
    """What the models' plain form would alter, such as ² and µ, or what they cannot copy."""
    if character.isspace() or "ﬀ" <= character <= "ﬆ":  # ligatures are just letters
        return False
    is_changed = unicodedata.normalize("NFKC", character) != character
    return is_changed or unicodedata.category(character) in ("So", "Cs", "Co", "Cc")


def _literals(sentence: str, body: Span, markdown: bool) -> Iterator[Span]:
    yield from find_code(sentence, markdown=False)
    for pattern in (_STAND_IN, _BRACKETED, *([_EMPHASIS] if markdown else [])):
        yield from (Span(*match.span()) for match in pattern.finditer(sentence, *body))
    for start, end in find_quotations(sentence):
        if len(sentence[start:end].split()) > _LONGEST_OPEN_QUOTATION:
            yield Span(start + 1, start + 1 + len(sentence[start + 1 : end - 1].rstrip(".,;:!?")))
    yield from (Span(n, n + 1) for n, character in enumerate(sentence) if _is_unusual(character))


def _whole_words(sentence: str, span: Span, body: Span) -> Span:
    """A footnote mark, say, hides the word that it is stuck to."""
    start, end = max(span.start, body.start), min(span.end, body.end)
    while start > body.start and not re.match(r"[\s(\"'“‘—]", sentence[start - 1]):
        start -= 1
    while end < body.end and sentence[end].isalnum():
        end += 1
    return Span(start, end)


def _merged(sentence: str, parts: Iterable[Hidden]) -> list[Hidden]:
    merged: list[Hidden] = []
    for part in sorted(parts):
        if merged and part.span.start <= merged[-1].span.end:
            last = merged.pop().span
            span = Span(last.start, max(last.end, part.span.end))
            part = Hidden(span, span.of(sentence))
        merged.append(part)
    return merged


def _body(sentence: str, markdown: bool) -> Span:
    """The sentence without its bullet, or emphasis that covers all of it."""
    start = marker.end() if (marker := LIST_MARKER.match(sentence)) else 0
    emphasised = _WHOLLY_EMPHASISED.fullmatch(sentence, start) if markdown else None
    return Span(*emphasised.span(1)) if emphasised else Span(start, len(sentence))


def _with_curly_quotes(text: str) -> str:
    opened = re.sub(r"(?<![^\s(\[])'", "‘", re.sub(r'(?<![^\s(\[])"', "“", text))
    return opened.replace('"', "”").replace("'", "’")


@dataclass(frozen=True)
class Masked:
    text: str  # what the models read
    _sentence: str
    _body: Span
    _hidden: list[Hidden]

    @classmethod
    def of(
        cls, sentence: str, *, markdown: bool, keep: Iterable[Span], terms: Iterable[Hidden]
    ) -> "Masked":
        body = _body(sentence, markdown)
        literals = [*keep, *_literals(sentence, body, markdown)]
        for start, end in sorted(literals, reverse=True):
            if start < body.end <= end and _ENDS_SENTENCE.search(sentence[:start]):
                body = Span(body.start, len(sentence[:start].rstrip()))  # a mark after the stop
        inside = (span for span in literals if span.start < body.end and body.start < span.end)
        spans = (_whole_words(sentence, span, body) for span in inside)
        terms = (t for t in terms if body.start <= t.span.start and t.span.end <= body.end)
        hidden = _merged(sentence, [*terms, *(Hidden(span, span.of(sentence)) for span in spans)])
        parts, position = [], body.start
        for number, (span, *_) in enumerate(hidden, 1):
            parts += [sentence[position : span.start], f"X{number}"]
            position = span.end
        return cls(plain("".join(parts) + sentence[position : body.end]), sentence, body, hidden)

    def restore(self, draft: str) -> str | None:
        """None if the draft lost, repeated or reordered a stand-in."""
        if _STAND_IN.findall(draft) != [f"X{n + 1}" for n in range(len(self._hidden))]:
            return None

        def put_back(match: re.Match[str]) -> str:
            _, text, is_word = self._hidden[int(match["number"]) - 1]
            if article := match["article"]:
                fitting = indefinite_article(re.sub(r"^(?:<[^<>]*>|\W)+", "", text))
                is_spelt_out = text[:2].isupper()  # "an MRI": only the writer knows how it sounds
                return f"{article}{text}" if is_spelt_out else f"{article[0]}{fitting[1:]} {text}"
            before = match.string[: match.start()]
            is_first = not before or _ENDS_SENTENCE.search(before)
            return text[0].upper() + text[1:] if is_word and is_first else text

        if re.search("[‘’“”]", self._sentence):
            draft = _with_curly_quotes(draft)
        restored = _PLACED.sub(put_back, draft)
        return self._sentence[: self._body.start] + restored + self._sentence[self._body.end :]
