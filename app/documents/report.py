"""A document's report: grades before and after, and what is still hard."""

from collections import Counter
from typing import NamedTuple

from pydantic import BaseModel

from app.web.charts import LineChart
from app.writing.adviser import Adviser
from ml.results import Analysis, Highlight
from ml.text.readability import Readability, measure
from ml.text.spans import Span
from ml.text.tokens import FILLER, canonical, token_texts

_HARDEST_SENTENCES, _HARD_WORDS, _REPLACEMENTS, _PARTS = 5, 25, 3, 24
_FEWEST_WORDS = 6  # a heading has no meaningful grade
_FEWEST_SENTENCES_IN_PART = 2


class GradedSentence(BaseModel):
    text: str
    grade: float


class HardWord(BaseModel):
    text: str
    count: int
    replacements: list[str]
    explanation: str | None


class Stage(BaseModel):
    readability: Readability
    hard_words: int
    difficulty: list[float | None]  # Flesch-Kincaid of equal parts of the text, in order


class DocumentReport(BaseModel):
    name: str
    target_grade: int
    before: Stage
    after: Stage
    hardest_sentences: list[GradedSentence]
    hard_words: list[HardWord]  # the most telling ones: hard and frequent

    def chart(self) -> LineChart:
        parts = len(self.after.difficulty)
        labels = [f"{100 * (n + 1) // parts}%" for n in range(parts)]
        series: dict[str, list[float | None]] = {
            "Now": self.after.difficulty,
            "Original": self.before.difficulty,
            "Your readers": [self.target_grade] * parts,
        }
        return LineChart(labels, series, "Place in the text", "Grade")


class _Sentence(NamedTuple):
    text: str
    words: list[str]


def _sentences(text: str, analysis: Analysis) -> list[_Sentence]:
    texts = (" ".join(span.of(text).replace(FILLER, " ").split()) for span in analysis.sentences)
    found = (_Sentence(t, [w for w in token_texts(t.lower()) if w[0].isalnum()]) for t in texts)
    return [sentence for sentence in found if len(sentence.words) >= _FEWEST_WORDS]


def _stage(analysis: Analysis, sentences: list[_Sentence], parts: int) -> Stage:
    cuts = [len(sentences) * n // parts for n in range(parts + 1)]
    grades = [
        measure([s.words for s in sentences[cuts[n] : cuts[n + 1]]]).flesch_kincaid
        for n in range(parts)
    ]
    return Stage(
        readability=analysis.readability, hard_words=len(analysis.highlights), difficulty=grades
    )


def _hard_words(
    adviser: Adviser, text: str, highlights: list[Highlight], grade: int
) -> list[HardWord]:
    written = [canonical(highlight.text) for highlight in highlights]
    # A plural is counted with its singular, if that is in the text too.
    found_words = set(written)
    singulars = [w[:-1] if w.endswith("s") and w[:-1] in found_words else w for w in written]
    counts = Counter(singulars)
    firsts = dict(zip(reversed(written), reversed(highlights), strict=True))
    words = []
    telling = sorted(counts, key=lambda w: -firsts[w].score * counts[w] ** 0.5)[:_HARD_WORDS]
    spans = [Span(firsts[word].start, firsts[word].end) for word in telling]
    answers = adviser.suggest_each(text, spans, grade)
    for word, (found, ruling) in zip(telling, answers, strict=True):
        replacements = [candidate.text.lower() for candidate in found.candidates[:_REPLACEMENTS]]
        words.append(
            HardWord(
                text=word,
                count=counts[word],
                replacements=replacements,
                explanation=ruling.explanation,
            )
        )
    return words


def build_report(
    adviser: Adviser, name: str, original: str, current: str, grade: int
) -> DocumentReport:
    before, after = (adviser.analyze(text, grade) for text in (original, current))
    sentences = _sentences(current, after)
    parts = max(1, min(_PARTS, len(sentences) // _FEWEST_SENTENCES_IN_PART))
    graded = [
        GradedSentence(text=s.text, grade=measure([s.words]).flesch_kincaid or 0) for s in sentences
    ]
    return DocumentReport(
        name=name,
        target_grade=grade,
        before=_stage(before, _sentences(original, before), parts),
        after=_stage(after, sentences, parts),
        hardest_sentences=sorted(graded, key=lambda sentence: -sentence.grade)[:_HARDEST_SENTENCES],
        hard_words=_hard_words(adviser, current, after.highlights, grade),
    )
