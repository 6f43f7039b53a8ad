"""A span that a writer asks about, with the sentence around it as models read it."""

import re
from dataclasses import dataclass
from functools import cached_property

from ml.errors import InvalidSpan
from ml.text.sentences import split_sentences
from ml.text.spans import Span
from ml.text.tokens import canonical, clean, token_texts, tokenize

_REACH = 1_000  # characters each side in which the sentence is looked for
_NOT_PROSE = re.compile(r"</?[A-Za-z][^<>]*>|\]\([^()]*\)|[*`\[\]]|^\s*(?:#+|[-+•>])\s")


@dataclass(frozen=True)
class Slot:
    text: str
    asked: Span  # as the caller gave it
    span: Span  # without the spaces, punctuation and possessive ending around the words
    sentence: Span

    @classmethod
    def find(cls, text: str, start: int, end: int) -> "Slot":
        if not 0 <= start < end <= len(text):
            raise InvalidSpan(
                f"The span {start} to {end} is empty or outside the text. "
                f"Use 0 <= start < end <= {len(text)}."
            )
        if text[start:end].isspace():
            raise InvalidSpan(f"The span {start} to {end} holds only spaces. Select a word.")
        span = Span(start, end)
        if words := [token for token in tokenize(text, start, end) if token.text[0].isalnum()]:
            possessive = len(words[-1].lower) > 2 and text[: words[-1].end].endswith(("'s", "’s"))
            span = Span(words[0].start, words[-1].end - 2 * possessive)
        offset = max(0, start - _REACH)
        found = (
            Span(a + offset, b + offset) for a, b in split_sentences(text[offset : end + _REACH])
        )
        touched = [span, *(s for s in found if s.start < end and start < s.end)]
        sentence = Span(min(s.start for s in touched), max(s.end for s in touched))
        return cls(text, Span(start, end), span, sentence)

    @cached_property
    def written(self) -> str:
        return clean(self.span.of(self.text))

    @cached_property
    def phrase(self) -> str:
        return canonical(self.written)

    @cached_property
    def left(self) -> str:
        return _prose(self.text[self.sentence.start : self.span.start])

    @cached_property
    def right(self) -> str:
        return _prose(self.text[self.span.end : self.sentence.end])

    @cached_property
    def before(self) -> list[str]:
        return token_texts(self.left.lower())

    @cached_property
    def after(self) -> list[str]:
        return token_texts(self.right.lower())

    @property
    def previous_word(self) -> str:
        return self.before[-1] if self.before else ""

    @property
    def next_word(self) -> str:
        return self.after[0] if self.after else ""


def _prose(text: str) -> str:
    readable = clean(text).encode("utf-8", "replace").decode()  # no lone surrogates
    return re.sub(r"\s+", " ", _NOT_PROSE.sub("", readable))
