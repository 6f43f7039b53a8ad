"""A text's way through the scheduler: a little at each turn, so that clicks can come between."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from app.rewriting.spacing import spaced_like
from app.scheduler import LARGEST_BATCH, ModelScheduler, Priority
from ml.glossary import Glossary
from ml.results import GradedSentence, SentenceRewrite
from ml.text.spans import Span

if TYPE_CHECKING:
    from ml import Engine


@dataclass(frozen=True)
class Passage:
    models: ModelScheduler
    text: str
    markdown: bool = False

    def sentences(self, within: Span | None = None) -> list[Span]:
        """All of them, or those that overlap `within`."""
        found = self.models.call(
            Priority.to_read(self.text, Priority.BATCH),
            lambda engine: engine.rewriter.sentences(self.text, markdown=self.markdown),
        )
        return [s for s in found if not within or (s.start < within.end and within.start < s.end)]

    def grades(self, sentences: Sequence[Span]) -> list[GradedSentence]:
        def grade(engine: "Engine", spans: list[Span]) -> list[GradedSentence]:
            return engine.rewriter.grade(self.text, spans, markdown=self.markdown)

        priority = Priority.to_read(self.text, Priority.BATCH)
        batches = (
            sentences[n : n + LARGEST_BATCH] for n in range(0, len(sentences), LARGEST_BATCH)
        )
        return [
            graded
            for batch in batches
            for graded in self.models.call_batched(priority, grade, batch)
        ]

    def rewrite(
        self, sentence: Span, grade: int, glossary: Glossary, keep: Sequence[Span] = ()
    ) -> SentenceRewrite:
        inside = [
            Span(max(start, sentence.start), min(end, sentence.end))
            for start, end in keep
            if start < sentence.end and sentence.start < end
        ]
        result = self.models.call(
            Priority.REWRITE,
            lambda engine: engine.rewriter.rewrite(
                self.text,
                sentence,
                grade=grade,
                glossary=glossary,
                markdown=self.markdown,
                keep=inside,
            ),
        )
        others = [replace(a, text=spaced_like(result.source, a.text)) for a in result.alternatives]
        return replace(result, text=spaced_like(result.source, result.text), alternatives=others)
