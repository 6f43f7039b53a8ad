"""Frequency and predicted difficulty of single words."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ml.lexicon.vectors import unpack_words
from ml.text.language import zipf_table


class WordFacts(NamedTuple):
    simple_wiki: float  # log counts
    full_wiki: float
    capital_share: float  # how often it has a capital inside a sentence
    age: float  # at which it is learned
    cefr: float  # 1 (A1) to 6 (C2)
    rating: float  # 1 (very simple) to 6 (very complex)


UNKNOWN = WordFacts(0.0, 0.0, math.nan, 14.0, 6.0, 4.5)


class Words:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self.index = {word: row for row, word in enumerate(unpack_words(stored["words"]))}
            self._facts = stored["facts"].astype(np.float32)
        self._zipf = zipf_table("en")

    def __contains__(self, word: str) -> bool:
        """Whether it is an ordinary English word, and not a name, a typo or a fragment."""
        return word in self.index

    def facts(self, word: str) -> WordFacts:
        row = self.index.get(word)
        return UNKNOWN if row is None else WordFacts(*self._facts[row].tolist())

    def zipf(self, phrase: str) -> float:
        """wordfreq's log10 frequency per billion; a phrase takes its rarest word's."""
        if (known := self._zipf.get(phrase)) is not None:
            return known
        return min(self._zipf.get(word, 0.0) for word in phrase.replace("-", " ").split(" "))

    def rarest(self, phrase: str) -> str:
        if phrase in self.index:
            return phrase
        return min(phrase.replace("-", " ").split(" "), key=self.zipf)

    def grade(self, phrase: str) -> float:
        """The school grade that knows the phrase's hardest word.

        The mean of two estimates: twice the CEFR level, and the age less five.
        """
        facts = self.facts(self.rarest(phrase))
        return (2 * facts.cefr + facts.age - 5) / 2
