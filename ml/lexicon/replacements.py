"""How often one word was put in another's place, by rewriters and by annotators."""

import gzip
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from ml.lexicon.vectors import Floats, Vectors, top_indices
from ml.text.inflection import lemmas_by_pos

REPLACEMENTS = "replacements.json.gz"
_NEIGHBOURS, _SHARPNESS = 15, 6.0
# Added to a share's divisor, so that little evidence gives a small share.
_UNSEEN_COUNT, _UNSEEN_WEIGHT = 2.0, 0.1


def stem(wording: str) -> str:
    """How the tables spell a wording: as lemmas, with no part of speech."""
    found = ((word, lemmas_by_pos(word)) for word in wording.split(" "))
    return " ".join(lemmas.get("v") or lemmas.get("n") or word for word, lemmas in found)


class Counts:
    def __init__(self, counts: dict[str, dict[str, float]], synonyms: Vectors) -> None:
        self._counts = counts
        self._totals = {word: sum(found.values()) for word, found in counts.items()}
        self._known = [w for w, total in self._totals.items() if total > 1 and w in synonyms]
        self._vectors = synonyms.matrix[[synonyms.index[word] for word in self._known]]

    def count(self, word: str, replacement: str) -> float:
        return self._counts.get(word, {}).get(replacement, 0.0)

    def share(self, word: str, replacement: str) -> float:
        return self.count(word, replacement) / (self._totals.get(word, 0.0) + _UNSEEN_COUNT)

    def shares_near(self, vector: Floats) -> dict[str, float]:
        """Each replacement's share, averaged over the words nearest to a synonym vector."""
        cosines = self._vectors @ vector
        nearest = top_indices(cosines, _NEIGHBOURS)
        weights = np.exp(_SHARPNESS * (cosines[nearest] - 1))
        weights /= weights.sum() + _UNSEEN_WEIGHT
        shares: dict[str, float] = defaultdict(float)
        for row, weight in zip(nearest, weights.tolist(), strict=True):
            word = self._known[row]
            scale = weight / (self._totals[word] + _UNSEEN_COUNT)
            for replacement, count in self._counts[word].items():
                shares[replacement] += scale * count
        return shares


class Replacements:
    def __init__(self, path: Path, synonyms: Vectors) -> None:
        table = json.loads(gzip.decompress(path.read_bytes()))
        self.rewritten = Counts(table["rewritten"], synonyms)  # single words, in sentence pairs
        self.substituted = Counts(table["substituted"], synonyms)
        self.dropped: dict[str, int] = table["dropped"]  # by how many rewrites
        self.added: dict[str, int] = table["added"]
