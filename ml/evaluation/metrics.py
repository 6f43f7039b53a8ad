"""Scores shared by training and evaluation."""

from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import ArrayLike


def macro_f1(truth: ArrayLike, predicted: ArrayLike) -> float:
    actual, guessed = np.asarray(truth, dtype=bool), np.asarray(predicted, dtype=bool)
    per_class = [
        2 * np.sum(a & g) / max(1, a.sum() + g.sum())
        for a, g in ((actual, guessed), (~actual, ~guessed))
    ]
    return float(np.mean(per_class))


def substitution_scores(
    shown: Sequence[Sequence[str]], gold: Sequence[Container[str]]
) -> dict[str, float]:
    """TSAR-2022's measures. An empty list counts as a miss."""
    hits = [[word in good for word in words] for words, good in zip(shown, gold, strict=True)]
    total = sum(map(len, hits))
    return {
        "ACC@1": sum(any(row[:1]) for row in hits) / len(hits),
        "Potential@3": sum(any(row[:3]) for row in hits) / len(hits),
        "Potential@10": sum(any(row[:10]) for row in hits) / len(hits),
        "precision": sum(map(sum, hits)) / max(1, total),
        "mean length": total / len(hits),
    }
