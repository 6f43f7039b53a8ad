"""Normalised discounted cumulative gain (Järvelin and Kekäläinen 2002)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

DEPTH = 10


def ndcg_per_list(gains: ArrayLike, scores: ArrayLike, sizes: ArrayLike) -> NDArray[np.float64]:
    """NDCG@10 of lists laid end to end, from 0 to 100; NaN for a list with no gain.

    The ideal order is that of the list itself, as in Par4Sim's scorer. Ties keep their order.
    """
    gain, counts = np.asarray(gains, dtype=np.float64), np.asarray(sizes, dtype=np.intp)
    owner = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(gain)) - np.repeat(np.cumsum(counts) - counts, counts)
    discount = (place < DEPTH) / np.log2(place + 2)

    def dcg(keys: NDArray[np.float64]) -> NDArray[np.float64]:
        ordered = gain[np.lexsort((-keys, owner))]
        return np.bincount(owner, ordered * discount, len(counts)).astype(np.float64)

    ideal = dcg(gain)
    return 100 * dcg(np.asarray(scores, dtype=np.float64)) / np.where(ideal > 0, ideal, np.nan)


def mean_ndcg(gains: ArrayLike, scores: ArrayLike, sizes: ArrayLike) -> float | None:
    """The mean over lists that have a gain, or None if none has."""
    values = ndcg_per_list(gains, scores, sizes)
    values = values[~np.isnan(values)]
    return float(values.mean()) if len(values) else None


def vote_gains(votes: ArrayLike) -> NDArray[np.float64]:
    """Par4Sim's gain, 2^votes - 1. The cap only keeps it finite."""
    return np.exp2(np.minimum(np.asarray(votes, dtype=np.float64), 500)) - 1
