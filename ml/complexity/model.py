"""The one model behind both `analyze` and `complexity`."""

from collections.abc import Sequence

import numpy as np

from ml.complexity.features import ComplexityFeatures, Query
from ml.lexicon.vectors import Floats
from ml.resources import Resources
from ml.results import Complexity
from ml.text.slot import Slot
from ml.text.tokens import tokenize
from ml.trees import Trees


def query_for(slot: Slot) -> Query:
    """The sentence's tokens, cut at the span's edges even inside a compound."""
    before = tokenize(slot.text, slot.sentence.start, slot.span.start)
    inside = tokenize(slot.text, *slot.span)
    after = tokenize(slot.text, slot.span.end, slot.sentence.end)
    return Query(before + inside + after, len(before), len(before) + len(inside))


class ComplexityModel:
    def __init__(self, resources: Resources) -> None:
        self._trees = Trees.from_bytes((resources.folder / "complexity.txt.gz").read_bytes())
        with np.load(resources.folder / "complexity.npz") as stored:
            self._features = ComplexityFeatures(resources, stored["directions"])
            self._outputs, self._shares = stored["outputs"], stored["shares"]
            self._complex_from = float(stored["complex_from"])

    def shares(self, queries: Sequence[Query]) -> Floats:
        """For each span, the share of readers who would find it hard."""
        outputs = self._trees.predict(self._features.matrix(queries))
        return np.asarray(np.interp(outputs, self._outputs, self._shares), dtype=np.float32)

    def judge(self, slot: Slot) -> Complexity:
        (share,) = self.shares([query_for(slot)]).tolist()
        return Complexity(round(share, 4), share >= self._complex_from)
