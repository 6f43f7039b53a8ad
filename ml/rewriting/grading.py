"""From the grades of sentences to the grade of a text, the same in training and in serving."""

from collections.abc import Callable, Sequence

from ml.grades import HIGHEST_GRADE, LOWEST_GRADE
from ml.text.sentences import split_sentences
from ml.text.tokens import clean

GRADES_PER_LEVEL = 2  # CEFR's A1 to C2 are levels 1 to 6
Levels = Callable[[list[str]], list[float]]


def plain(text: str) -> str:
    """The form that the models read."""
    return " ".join(clean(text).encode("utf-8", "replace").decode().split())  # no lone surrogates


def mean_grade(sentences: Sequence[str], grades: Sequence[float]) -> float:
    """Longer sentences count for more."""
    weights = [len(sentence.split()) for sentence in sentences]
    total = sum(weight * grade for weight, grade in zip(weights, grades, strict=True))
    return total / sum(weights) if sum(weights) else LOWEST_GRADE


def grade_texts(texts: Sequence[str], levels: Levels) -> list[float]:
    split = [[span.of(text) for span in split_sentences(text)] for text in map(plain, texts)]
    distinct = list(dict.fromkeys(sentence for sentences in split for sentence in sentences))
    graded = {
        sentence: min(max(level * GRADES_PER_LEVEL, LOWEST_GRADE), HIGHEST_GRADE)
        for sentence, level in zip(distinct, levels(distinct), strict=True)
    }
    return [mean_grade(sentences, [graded[s] for s in sentences]) for sentences in split]
