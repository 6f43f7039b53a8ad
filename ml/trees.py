"""LightGBM models as gzipped text, the only form in which they are stored."""

import gzip
from typing import Any, TypeVar

import lightgbm
import numpy as np
from numpy.typing import NDArray

from ml.lexicon.vectors import Floats

Number = TypeVar("Number", bound=np.floating[Any])


def fit_width(rows: NDArray[Number], width: int) -> NDArray[Number]:
    """Columns past `width` are dropped, and those that the rows lack are unknown."""
    if rows.shape[1] >= width:
        return rows[:, :width]
    return np.pad(rows, ((0, 0), (0, width - rows.shape[1])), constant_values=np.nan)


class Trees:
    def __init__(self, booster: lightgbm.Booster) -> None:
        self.booster = booster
        self.width = booster.num_feature()

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Trees":
        return cls(lightgbm.Booster(model_str=gzip.decompress(packed).decode()))

    def to_bytes(self) -> bytes:
        return gzip.compress(self.booster.model_to_string().encode(), mtime=0)

    def predict(self, features: Floats, *, raw: bool = False) -> Floats:
        if not len(features):
            return np.zeros(0, dtype=np.float32)
        # One thread: lists are short, and spare threads would spin beside the neural model.
        scores = self.booster.predict(features, raw_score=raw, num_threads=1)
        return np.asarray(scores, dtype=np.float32)
