"""Everything about a span that does not depend on the ranker: candidates and their features."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ml.candidates.masked_lm import MaskedLanguageModel, Reading
from ml.candidates.pool import Candidate, Pool, propose
from ml.candidates.target import Tagger, Target
from ml.lexicon.vectors import Floats
from ml.ranking.features import Features
from ml.ranking.pairs import column, stack
from ml.resources import Resources
from ml.text.slot import Slot

Proposals = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Shortlist:
    candidates: list[Candidate]
    names: list[str]
    features: Floats  # (candidates, names)
    grades: Floats  # the school grade that knows each candidate
    target_grade: float


class Shortlister:
    def __init__(self, resources: Resources, masked_lm: MaskedLanguageModel) -> None:
        self.masked_lm = masked_lm
        self._tagger = Tagger(resources)
        self._features = Features(resources, masked_lm)

    def target(self, slot: Slot, states: Floats) -> Target:
        return self.describe(slot, self.masked_lm.read(states))

    def describe(self, slot: Slot, reading: Reading) -> Target:
        return self._tagger.describe(slot, reading)

    def build(self, target: Target, adjust: Callable[[Proposals], Proposals] = dict) -> Shortlist:
        """`adjust` may add to the sources' proposals, or leave a source out."""
        candidates = Pool(target).gather(adjust(propose(target, self.masked_lm)))
        if not candidates:
            return Shortlist([], [], np.zeros((0, 0), dtype=np.float32), column([]), 0)
        columns = self._features.columns(target, candidates)
        # Rounded as the log stores them, so that retraining sees what serving saw.
        features = stack(columns).astype(np.float16).astype(np.float32)
        grades = column([target.resources.words.grade(c.form) for c in candidates])
        return Shortlist(
            candidates,
            list(columns),
            features,
            grades,
            target.resources.words.grade(target.slot.phrase),
        )
