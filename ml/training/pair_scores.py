"""The paraphrase score and the simplification score, from PPDB's two human-labelled sets."""

import zlib
from collections.abc import Sequence

import lightgbm
import numpy as np
from scipy.stats import spearmanr

from ml.datasets.paraphrases import Pair, read_paraphrase_ratings, read_simpler_pairs
from ml.lexicon.vectors import Floats
from ml.ranking.pairs import pair_columns, stack
from ml.resources import Resources
from ml.text.tokens import canonical
from ml.training import credits
from ml.training.job import SEED, Card, Job
from ml.trees import Trees

_SETTINGS = {"learning_rate": 0.08, "num_leaves": 15, "min_data_in_leaf": 40, "seed": SEED}
_TREES = 120


def _features(resources: Resources, pairs: Sequence[Pair]) -> Floats:
    rows = [stack(pair_columns(resources, canonical(a), [canonical(b)])) for a, b in pairs]
    return np.concatenate(rows)


def _fit(features: Floats, labels: object, objective: str) -> Trees:
    settings = {**_SETTINGS, "objective": objective, "verbosity": -1}
    return Trees(lightgbm.train(settings, lightgbm.Dataset(features, np.asarray(labels)), _TREES))


def _both_ways(resources: Resources, pairs: list[Pair]) -> tuple[Floats, list[int]]:
    features = _features(resources, pairs + [(b, a) for a, b in pairs])
    return features, [1] * len(pairs) + [0] * len(pairs)


def train(job: Job) -> Card:
    resources = Resources(job.models)
    rated = read_paraphrase_ratings(job.data)
    features = _features(resources, [(a, b) for a, b, _ in rated])
    ratings = np.array([rating for *_, rating in rated])
    held_out = np.array([zlib.crc32(a.encode()) % 10 == 0 for a, *_ in rated])
    paraphrase = _fit(features[~held_out], ratings[~held_out], "regression")
    (job.models / "paraphrase.txt.gz").write_bytes(paraphrase.to_bytes())

    simplification = _fit(
        *_both_ways(resources, read_simpler_pairs(job.data, "training")), "binary"
    )
    (job.models / "simplification.txt.gz").write_bytes(simplification.to_bytes())
    checks, truth = _both_ways(resources, read_simpler_pairs(job.data, "evaluation"))
    return Card(
        "Two small LightGBM models over a pair out of context: how well it keeps the meaning "
        "(1 to 5), and the chance that its second side is the simpler.",
        [credits.PPDB_LABELS, credits.SIMPLE_PPDB],
        {**_SETTINGS, "trees": _TREES},
        {
            "paraphrase, Spearman on held-out phrases": spearmanr(
                paraphrase.predict(features[held_out]), ratings[held_out]
            ).statistic,
            "simplification, accuracy on the evaluation pairs": float(
                np.mean((simplification.predict(checks) > 0.5) == truth)
            ),
        },
    )
