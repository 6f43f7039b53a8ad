"""Undoes the changes in a draft that are likely to be wrong, and keeps the rest.

The simplifier is small, and most of its bold drafts hold one bad change among good ones.
"""

import gzip
import json
from collections.abc import Iterable, Sequence

import numpy as np

from ml.paths import model_file
from ml.resources import Resources
from ml.rewriting.edit_features import EditFeatures
from ml.rewriting.edits import LONGEST_CHANGE, Change, Editable
from ml.trees import Trees

EDIT_COUNTS, EDIT_TREES = "edits.json.gz", "edits.txt.gz"
LEAST_CONFIDENCE = 0.88


def is_short(change: Change) -> bool:
    return max(change.end - change.start, len(change.tokens)) <= LONGEST_CHANGE


def _apart(changes: Iterable[Change]) -> list[Change]:
    """Of changes that touch, the first."""
    kept: list[Change] = []
    for change in changes:
        if not any(map(change.touches, kept)):
            kept.append(change)
    return kept


class Pruner:
    def __init__(self, resources: Resources) -> None:
        counts, trees = (
            model_file(resources.folder, name).read_bytes() for name in (EDIT_COUNTS, EDIT_TREES)
        )
        self._counts: dict[str, int] = json.loads(gzip.decompress(counts))
        self._trees, self._features = Trees.from_bytes(trees), EditFeatures(resources)

    def confidences(self, sentence: Editable, changes: Sequence[Change]) -> dict[Change, float]:
        rows = [self._features.of(sentence, c, lambda key: self._counts.get(key, 0)) for c in changes]
        scores = self._trees.predict(np.array(rows, dtype=np.float32))
        return dict(zip(changes, scores.tolist(), strict=True))

    def prune(self, source: str, drafts: Sequence[str]) -> list[str]:
        """One sentence with the sure changes of all the drafts, then one with those of each."""
        sentence = Editable(source)
        proposed = [
            [
                part
                for change in filter(is_short, sentence.changes(draft))
                for part in (change, *sentence.word_for_word(change))
            ]
            for draft in drafts
        ]
        pooled = list(dict.fromkeys(change for changes in proposed for change in changes))
        confidence = self.confidences(sentence, pooled)
        ranked = sorted(pooled, key=lambda change: -confidence[change])
        sure = [change for change in ranked if confidence[change] >= LEAST_CONFIDENCE]
        choices = [sure, *([c for c in sure if c in changes] for changes in proposed)]
        return list(dict.fromkeys(sentence.apply(_apart(chosen)) for chosen in choices if chosen))
