"""Neighbours from the distributional thesaurus."""

from pathlib import Path

import numpy as np

from ml.lexicon.vectors import unpack_words

_FEWEST_SHARED_CONTEXTS = 3


class Thesaurus:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._words = unpack_words(stored["words"])
            self._neighbours, self._shared = stored["neighbours"], stored["shared"]
        self._index = {word: row for row, word in enumerate(self._words)}

    def similar(self, word: str) -> dict[str, int]:
        """Similar words, best first, with the number of contexts that they share."""
        row = self._index.get(word)
        if row is None:
            return {}
        pairs = zip(self._neighbours[row].tolist(), self._shared[row].tolist(), strict=True)
        return {self._words[other]: n for other, n in pairs if n >= _FEWEST_SHARED_CONTEXTS}
