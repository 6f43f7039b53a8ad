"""Lists with votes, laid end to end: what retraining learns from and the gate tests on."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ml.lexicon.vectors import Floats
from ml.ranking.adaptation import LearnedRanker
from ml.ranking.ndcg import mean_ndcg, vote_gains


@dataclass(frozen=True)
class JudgedLists:
    features: Floats  # (candidates, features)
    shipped: Floats  # the shipped ranker's scores
    trigram: Floats
    votes: Floats
    sizes: NDArray[np.int64]

    @classmethod
    def join(cls, parts: Sequence["JudgedLists"]) -> "JudgedLists":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    @classmethod
    def load(cls, path: Path) -> "JudgedLists":
        with np.load(path) as stored:
            return cls(**stored)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))

    def __len__(self) -> int:
        return len(self.sizes)

    def select(self, wanted: NDArray[np.bool_]) -> "JudgedLists":
        rows = np.repeat(wanted, self.sizes)
        columns = (self.features, self.shipped, self.trigram, self.votes)
        features, shipped, trigram, votes = (column[rows] for column in columns)
        return JudgedLists(features, shipped, trigram, votes, self.sizes[wanted])

    def scores(self, ranker: LearnedRanker) -> Floats:
        return ranker.score(self.features, self.shipped, self.trigram)

    def ndcg(self, ranker: LearnedRanker) -> float | None:
        return mean_ndcg(vote_gains(self.votes), self.scores(ranker), self.sizes)
