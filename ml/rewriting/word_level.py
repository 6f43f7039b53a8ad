"""A sentence's CEFR level from its words alone, as a second opinion beside the neural model.

That model often fails to notice one swapped word. This one always does, and their weighted mean
agrees with teachers a little better than either.
"""

import json
import math

import numpy as np

from ml.lexicon.words import Words
from ml.paths import model_file
from ml.resources import Resources
from ml.text.tokens import token_texts

WORD_LEVEL = "word-level.json"
SHARE = 0.3  # of the blend; chosen on CEFR-SP's dev set
_COMMON_ZIPF, _MOST_RARITY = 5.5, 3.0
_FIRST_GRADE, _MOST_GRADES = 2.0, 8.0


def word_signs(sentence: str, words: Words) -> list[float]:
    """A constant, the length, and how many rare words, late-learned words and names it has."""
    spelt = [token for token in token_texts(sentence) if token[0].isalpha()]
    ordinary = [
        word.lower()
        for place, word in enumerate(spelt)
        if word.islower() or (word.lower() in words and not (place and word.istitle()))
    ]
    rarity = sum(min(max(_COMMON_ZIPF - words.zipf(word), 0), _MOST_RARITY) for word in ordinary)
    known = (word for word in ordinary if word in words)
    grades = sum(min(max(words.grade(word) - _FIRST_GRADE, 0), _MOST_GRADES) for word in known)
    length = max(len(spelt), 1)
    sums = rarity, grades, len(spelt) - len(ordinary)
    return [1.0, math.log(length), *(each / math.sqrt(length) for each in sums)]


class WordLevel:
    def __init__(self, resources: Resources) -> None:
        self._words = resources.words
        self._weights = json.loads(model_file(resources.folder, WORD_LEVEL).read_text("utf-8"))

    def of(self, sentence: str) -> float:
        return float(np.dot(self._weights, word_signs(sentence, self._words)))

    def blend(self, sentence: str, neural_level: float) -> float:
        return SHARE * self.of(sentence) + (1 - SHARE) * neural_level
