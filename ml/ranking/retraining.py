"""Learning a ranker from usage, and the gate that it must pass (Par4Sim, section 6.2)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ml.lexicon.vectors import Floats
from ml.ranking.adaptation import LearnedRanker
from ml.ranking.judged import JudgedLists
from ml.ranking.lambdamart import fit_lambdamart, graded_relevance
from ml.ranking.ndcg import ndcg_per_list, vote_gains

# Random split points (Geurts et al. 2006) overfit a few hundred lists less than the best ones do.
# The steep gains are Par4Sim's view: the favourite matters far more than the runner-up.
_SHARED = {
    "extra_trees": True,
    "label_gain": [0, 1, 4, 12, 40],
    "num_leaves": 16,
    "min_data_in_leaf": 10,
    "feature_fraction": 0.3,
    "max_bin": 31,
    "seed": 13,
    "num_threads": 1,  # the other cores are for writers
}
_FEWEST_TREES, _ROWS_TIMES_TREES = 60, 20_000_000


def _settings(rows: int, *, from_empty: bool) -> dict[str, Any]:
    """A correction to a good ranker is damped. An empty ranker has everything to learn."""
    trees, rate, damping = (300, 0.06, 5) if from_empty else (100, 0.05, 30)
    # A large log can take the same way in fewer, longer steps.
    affordable = min(trees, max(_FEWEST_TREES, _ROWS_TIMES_TREES // rows))
    steps = {"num_iterations": affordable, "learning_rate": rate * trees / affordable}
    return {**_SHARED, **steps, "lambda_l2": damping}


def position_weight(position: int, bias: float) -> float:
    """Inverse propensity: place n is looked at n^-bias as often as the top, so it counts more."""
    return float((position + 1) ** bias)


@dataclass(frozen=True)
class Usage:
    lists: JudgedLists  # with the votes as cast
    corrected: Floats  # the same votes, each weighted for its position

    def select(self, wanted: NDArray[np.bool_]) -> "Usage":
        return Usage(self.lists.select(wanted), self.corrected[np.repeat(wanted, self.lists.sizes)])

    def _per_list(self, reduce: np.ufunc, values: Floats) -> Floats:
        starts = np.cumsum(self.lists.sizes) - self.lists.sizes
        return np.asarray(reduce.reduceat(values, starts), dtype=np.float32)

    def _list_weights(self) -> Floats:
        """A list with one vote has the same grades wherever that fell, so the list is weighted."""
        corrected, cast = (self._per_list(np.add, v) for v in (self.corrected, self.lists.votes))
        return np.asarray(corrected / np.sqrt(cast), dtype=np.float32)

    def fit(self, *, from_empty: bool, report: Callable[[float], None]) -> LearnedRanker:
        lists, settings = self.lists, _settings(len(self.corrected), from_empty=from_empty)
        best = np.repeat(self._per_list(np.maximum, self.corrected), lists.sizes)
        trees = fit_lambdamart(
            lists.features,
            graded_relevance(self.corrected / best),
            lists.sizes,
            settings,
            start_from=None if from_empty else lists.shipped,
            weights=np.repeat(self._list_weights(), lists.sizes),
            on_tree=lambda done: report(done / settings["num_iterations"]),
        )
        return LearnedRanker(trees, from_empty)

    def corrected_ndcg(self, ranker: LearnedRanker) -> float:
        values = ndcg_per_list(
            vote_gains(self.corrected), self.lists.scores(ranker), self.lists.sizes
        )
        return float(np.average(values, weights=self._list_weights()))


@dataclass(frozen=True)
class Verdict:
    """NDCG@10 of the new ranker and of the one that it would replace."""

    held_out_new: float
    held_out_live: float
    general_new: float
    general_live: float

    @property
    def objection(self) -> str | None:
        for where, new, live in (
            ("later choices", self.held_out_new, self.held_out_live),
            ("the general set", self.general_new, self.general_live),
        ):
            if new < live:
                return f"It scored {new:.2f} on {where}, and the live ranker {live:.2f}."
        return None


def judge(
    new: LearnedRanker, live: LearnedRanker, held_out: Usage, general: JudgedLists
) -> Verdict:
    return Verdict(
        held_out.corrected_ndcg(new),
        held_out.corrected_ndcg(live),
        general.ndcg(new) or 0.0,
        general.ndcg(live) or 0.0,
    )
