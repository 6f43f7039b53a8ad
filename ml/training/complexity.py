"""The hard-span model: LightGBM on CWI 2018, with model-labelled wordy phrases added."""

import random
from collections import defaultdict

import lightgbm
import numpy as np

from ml.candidates.plain_language import FIXED
from ml.complexity.features import ComplexityFeatures, Query
from ml.complexity.model import query_for
from ml.datasets.cwi import GENRES, MarkedSpan, read_cwi
from ml.evaluation.metrics import macro_f1
from ml.lexicon.vectors import Floats
from ml.resources import Resources
from ml.text.slot import Slot
from ml.text.tokens import tokenize
from ml.training import credits
from ml.training.job import SEED, Card, Job
from ml.trees import Trees

_SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.06,
    "num_leaves": 40,
    "min_data_in_leaf": 15,
    "feature_fraction": 0.5,
    "lambda_l2": 3,
    "seed": SEED,
}
_TREES, _DIRECTIONS = 200, 16
_FOLDS, _FOLD_RUN = 4, 400  # spans go to a fold in long runs, which keeps an article together
_WORDY_SHARE, _WORDY_EXAMPLES = 0.45, 3


def _label(share: Floats) -> Floats:
    """One target for both uses: a step at the first reader, then a slope with the share."""
    return np.where(share > 0, 0.5 + share / 2, 0).astype(np.float32)


def _directions(resources: Resources) -> Floats:
    """The principal directions of common words' vectors."""
    features = ComplexityFeatures(resources, np.zeros(0, dtype=np.float32))
    vectors = np.stack(
        [features.word_vector(word) for word in list(resources.words.index)[:15_000]]
    )
    _, directions = np.linalg.eigh(np.cov(vectors.T))
    return directions[:, -_DIRECTIONS:].astype(np.float32)


def _queries(spans: list[MarkedSpan]) -> list[Query]:
    return [query_for(Slot.find(span.text, span.start, span.end)) for span in spans]


def _wordy_queries(resources: Resources, hosts: list[Query]) -> list[Query]:
    """Listed phrases, set into real sentences. CWI's readers marked rare words, not wordiness."""
    chance = random.Random(SEED)
    queries = []
    for phrase, (lemma, section) in resources.plain_language.phrases.items():
        for tokens, first, last in chance.sample(hosts, _WORDY_EXAMPLES * (1 + (section == FIXED))):
            if section == FIXED or phrase == lemma:
                at_start = chance.random() < 0.2
                inside = tokenize(phrase.capitalize() if at_start else phrase)
                before = [] if at_start else list(tokens[:first])
                sentence = [*before, *inside, *tokens[last : last + chance.randint(2, 30)]]
                queries.append(Query(sentence, len(before), len(before) + len(inside)))
    return queries


def _fit(rows: Floats, shares: Floats) -> Trees:
    dataset = lightgbm.Dataset(rows, _label(shares))
    return Trees(lightgbm.train({**_SETTINGS, "verbosity": -1}, dataset, _TREES))


def _calibrate(outputs: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """A rising curve from the trees' output to the mean share of readers."""
    bins: dict[int, list[int]] = defaultdict(list)
    for row, output in enumerate(outputs):
        bins[min(int(output * 10), 8)].append(row)
    xs = [0.0, *(outputs[bins[b]].mean() for b in sorted(bins)), 1.0]
    ys = np.maximum.accumulate([0.0, *(shares[bins[b]].mean() for b in sorted(bins)), 1.0])
    return np.array(xs, dtype=np.float32), (ys + np.linspace(0, 1e-4, len(ys))).clip(0, 1)


def train(job: Job) -> Card:
    resources = Resources(job.models)
    directions = _directions(resources)
    features = ComplexityFeatures(resources, directions)
    labelled = [
        (g, s) for g in GENRES for part in ("Train", "Dev") for s in read_cwi(job.data, g, part)
    ]
    genres = np.array([genre for genre, _ in labelled])
    truth = np.array([span.share for _, span in labelled], np.float32)
    queries = _queries([span for _, span in labelled])
    wordy = _wordy_queries(resources, queries)
    rows = features.matrix(queries + wordy)
    shares = np.concatenate([truth, np.full(len(wordy), _WORDY_SHARE, np.float32)])

    # The dev sets alone are too small to place the cut, so every span gets a held-out output.
    folds = np.concatenate([np.arange(len(truth)) // _FOLD_RUN % _FOLDS, np.full(len(wordy), -1)])
    outputs = np.zeros(len(rows), np.float32)
    for fold in range(_FOLDS):
        held_out = folds == fold
        outputs[held_out] = _fit(rows[~held_out], shares[~held_out]).predict(rows[held_out])
    outputs = outputs[: len(truth)]

    def f1_by_genre(cut: float) -> dict[str, float]:
        return {g: macro_f1(truth[genres == g] > 0, outputs[genres == g] >= cut) for g in GENRES}

    cut = max(np.arange(0.15, 0.45, 0.01).tolist(), key=lambda c: sum(f1_by_genre(c).values()))
    xs, ys = _calibrate(outputs, truth)
    (job.models / "complexity.txt.gz").write_bytes(_fit(rows, shares).to_bytes())
    np.savez_compressed(
        job.models / "complexity.npz",
        directions=directions,
        outputs=xs,
        shares=ys,
        complex_from=np.interp(cut, xs, ys),
    )
    return Card(
        "Predicts the share of readers who find a span hard. It is fitted to the train and dev "
        "sets. Cross-validation over them sets the curve from its output to that share, and the "
        "cut for the binary label.",
        [credits.CWI, "The plain-language list's phrases, as hard spans; model-labelled"],
        {**_SETTINGS, "trees": _TREES, "spans": len(shares), "cut": round(cut, 2)},
        {f"{genre} macro-F1, cross-validated": f1 for genre, f1 in f1_by_genre(cut).items()},
    )
