"""What the engine returns. Offsets count code points in the text as given, end exclusive."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ml.lexicon.vectors import Floats
from ml.rewriting.grading import mean_grade
from ml.text.readability import Readability
from ml.text.spans import Span


@dataclass(frozen=True)
class Highlight:
    start: int
    end: int
    text: str
    score: float  # the share of readers who would find it hard


@dataclass(frozen=True)
class Notice:
    code: str
    message: str


@dataclass(frozen=True)
class Analysis:
    highlights: list[Highlight]
    sentences: list[Span]
    readability: Readability
    warnings: list[Notice]


@dataclass(frozen=True)
class Complexity:
    score: float
    complex: bool  # CWI 2018's label: one reader in twenty finds it hard


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]


@dataclass(frozen=True)
class Evidence:
    """What a ranker saw of a suggestion. Internal: the service logs it for retraining."""

    lemma: str
    features: Floats
    shipped_score: float
    trigram_score: float


@dataclass(frozen=True)
class Suggestion:
    text: str  # the inflected replacement alone
    score: float  # orders one list; not comparable between lists
    sources: tuple[str, ...]
    edit: Edit  # may be wider than the span, to mend an article or a preposition
    evidence: Evidence = field(repr=False, compare=False)

    def scored(self, score: float, sources: tuple[str, ...]) -> "Suggestion":
        return replace(self, score=round(score, 4), sources=sources)


@dataclass(frozen=True)
class Suggestions:
    """A list with what the service logs of its target. Internal."""

    candidates: list[Suggestion]
    lemma: str
    pos: str
    span: Span
    sentence: Span


@dataclass(frozen=True)
class GradedSentence:
    start: int
    end: int
    grade: float


@dataclass(frozen=True)
class Grades:
    grade: float | None  # the mean by words; None for a text with no words
    sentences: list[GradedSentence]

    @classmethod
    def of(cls, text: str, graded: Sequence[GradedSentence]) -> "Grades":
        mean = mean_grade([text[s.start : s.end] for s in graded], [s.grade for s in graded])
        return cls(round(mean, 1) if graded else None, list(graded))


@dataclass(frozen=True)
class Alternative:
    text: str
    grade: float


@dataclass(frozen=True)
class SentenceRewrite:
    start: int
    end: int
    source: str
    text: str  # the source, unless it was rewritten
    source_grade: float
    grade: float  # as estimated, whether or not it is the grade that was asked for
    status: Literal["rewritten", "unchanged", "withheld"]
    reason: str | None  # why it was withheld
    alternatives: list[Alternative]  # the other drafts that passed the checks


@dataclass(frozen=True)
class Rewrite:
    text: str
    sentences: list[SentenceRewrite]

    @classmethod
    def of(cls, text: str, sentences: Sequence[SentenceRewrite]) -> "Rewrite":
        parts, position = [], 0
        for sentence in sentences:
            parts += [text[position : sentence.start], sentence.text]
            position = sentence.end
        return cls("".join(parts) + text[position:], list(sentences))
