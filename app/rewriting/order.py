"""A request to rewrite, checked and in the engine's offsets."""

from dataclasses import replace
from typing import TypeVar

from app.rewriting.passage import Passage
from app.rewriting.schemas import RewriteRequest, Stretch
from app.scheduler import ModelScheduler
from app.writing.offsets import Offsets
from ml.errors import InvalidSpan
from ml.glossary import Glossary
from ml.results import GradedSentence, SentenceRewrite
from ml.text.spans import Span

_Located = TypeVar("_Located", GradedSentence, SentenceRewrite)


def outward(sentences: list[_Located], offsets: Offsets) -> list[_Located]:
    out = offsets.outward
    return [replace(each, start=out(each.start), end=out(each.end)) for each in sentences]


class Order:
    def __init__(self, models: ModelScheduler, body: RewriteRequest) -> None:
        self.offsets = Offsets(body.text, body.offsets)
        self._passage = Passage(models, body.text, body.markdown)
        self._grade = body.grade
        self._keep = [self._span(stretch) for stretch in body.keep]
        self._within = self._span(body.within) if body.within else Span(0, len(body.text))

    @property
    def length(self) -> int:
        return self._within.end - self._within.start

    def sentences(self) -> list[Span]:
        return self._passage.sentences(self._within)

    def rewrite(self, sentence: Span, glossary: Glossary) -> SentenceRewrite:
        return self._passage.rewrite(sentence, self._grade, glossary, self._keep)

    def _span(self, stretch: Stretch) -> Span:
        length = self.offsets.outward(len(self._passage.text))
        if not 0 <= stretch.start < stretch.end <= length:
            raise InvalidSpan(
                f"The span {stretch.start} to {stretch.end} is empty or outside the text. "
                f"Give a start before its end, from 0 to {length}."
            )
        return Span(self.offsets.inward(stretch.start), self.offsets.inward(stretch.end))
