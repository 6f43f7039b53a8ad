"""Unit-length word vectors, stored as int8 with no pickle."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ml.text.inflection import lemmas_by_pos

Floats = NDArray[np.float32]


def pack_words(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), dtype=np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


def unit(vectors: Floats) -> Floats:
    norms = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(norms, 1e-9), dtype=np.float32)


def top_indices(scores: Floats, count: int) -> NDArray[np.intp]:
    """Indices of the highest scores, best first."""
    count = min(count, len(scores))
    best = np.argpartition(-scores, count - 1)[:count]
    return best[np.argsort(-scores[best])]


class Vectors:
    """Words come most frequent first, so a prefix of the table holds the common ones."""

    def __init__(self, words: Sequence[str], matrix: Floats) -> None:
        self.words = list(words)
        self.index = {word: row for row, word in enumerate(self.words)}
        self.matrix = unit(matrix)
        self._zero = np.zeros(matrix.shape[1], dtype=np.float32)

    @classmethod
    def load(cls, path: Path) -> "Vectors":
        with np.load(path) as stored:
            return cls(unpack_words(stored["words"]), stored["matrix"].astype(np.float32))

    def save(self, path: Path) -> None:
        # Six bits a value leave cosines intact to two places, and compress by a quarter.
        scaled = self.matrix / np.abs(self.matrix).max(axis=1, keepdims=True) * 31
        matrix = np.round(scaled).astype(np.int8)
        np.savez_compressed(path, words=pack_words(self.words), matrix=matrix)

    def __contains__(self, word: str) -> bool:
        return word in self.index

    def get(self, *forms: str) -> Floats:
        """The first known form's vector, else the mean of a phrase's words, else zeros."""
        for form in forms:
            if (row := self.index.get(form)) is not None:
                return np.asarray(self.matrix[row])
        parts = forms[-1].replace("-", " ").split()
        return self.mean(parts) if len(parts) > 1 else self._zero

    def mean(self, words: Sequence[str]) -> Floats:
        rows = [self.index[word] for word in words if word in self.index]
        return unit(self.matrix[rows].sum(axis=0)) if rows else self._zero

    def nearest(self, vector: Floats, count: int, *, among: int = 30_000) -> list[str]:
        """Neighbours among the most frequent words: a rare word is no simpler."""
        if not vector.any():
            return []
        return [self.words[row] for row in top_indices(self.matrix[:among] @ vector, count)]


def lemma_vector(vectors: Vectors, phrase: str) -> Floats:
    """For tables of lemmas, when the part of speech is not known."""
    if phrase in vectors:
        return vectors.get(phrase)
    words = phrase.split(" ")
    lemmas = [w if w in vectors else next(iter(lemmas_by_pos(w).values()), w) for w in words]
    return vectors.get(" ".join(lemmas))
