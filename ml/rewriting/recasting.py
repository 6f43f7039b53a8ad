"""Tightening and splitting: the two rewrites that need no word beyond the sentence's own.

A small model does such narrow jobs well, and a slip is easy to see.
"""

from collections.abc import Sequence

from ml.rewriting.controls import SPLIT, TIGHTEN
from ml.rewriting.simplifier import Simplifier
from ml.rewriting.splitting import is_split_of
from ml.rewriting.tightening import tighten

_LEAST_SPLIT_PROBABILITY, _LEAST_TIGHTENING_PROBABILITY = 0.35, 0.3  # of the whole draft


class Recaster:
    def __init__(self, simplifier: Simplifier) -> None:
        self._simplifier = simplifier

    def tightened(self, source: str) -> str:
        [(draft, probability)] = self._simplifier.recast([source], TIGHTEN)
        return tighten(source, draft) if probability >= _LEAST_TIGHTENING_PROBABILITY else source

    def splits(self, sources: Sequence[str]) -> list[str]:
        """Of those that can be split."""
        drafts = zip(sources, self._simplifier.recast(sources, SPLIT), strict=True)
        return [
            draft
            for source, (draft, probability) in drafts
            if probability >= _LEAST_SPLIT_PROBABILITY and is_split_of(source, draft)
        ]
