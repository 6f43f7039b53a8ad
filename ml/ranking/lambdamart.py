"""LambdaMART (Burges 2010) in LightGBM."""

from collections.abc import Callable, Mapping

import lightgbm
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ml.lexicon.vectors import Floats
from ml.trees import Trees

_GRADES = 4


def graded_relevance(shares: ArrayLike) -> NDArray[np.int32]:
    """Votes, as a share of the list's best, to grades 0 to 4. Any vote earns at least 1."""
    return np.asarray(np.ceil(np.asarray(shares) * _GRADES - 1e-6).clip(0, _GRADES), np.int32)


def fit_lambdamart(
    features: Floats,
    relevance: ArrayLike,
    sizes: ArrayLike,
    settings: Mapping[str, object],
    *,
    start_from: Floats | None = None,
    weights: Floats | None = None,
    on_tree: Callable[[int], None] = lambda _: None,
) -> Trees:
    """With `start_from`, the trees learn a correction to those scores."""
    dataset = lightgbm.Dataset(
        features,
        np.asarray(relevance),
        group=np.asarray(sizes),
        init_score=start_from,
        weight=weights,
    )
    parameters = {"objective": "lambdarank", "verbosity": -1, "deterministic": True, **settings}
    return Trees(
        lightgbm.train(parameters, dataset, callbacks=[lambda env: on_tree(env.iteration)])
    )
