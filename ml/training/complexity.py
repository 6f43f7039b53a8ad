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
    training = [span for genre in GENRES for span in read_cwi(job.data, genre, "Train")]
    queries = _queries(training)
    wordy = _wordy_queries(resources, queries)
    shares = np.array([span.share for span in training] + [_WORDY_SHARE] * len(wordy), np.float32)
    rows = features.matrix(queries + wordy)
    trees = _fit(rows, shares)

    dev = {genre: read_cwi(job.data, genre, "Dev") for genre in GENRES}
    dev_rows = {genre: features.matrix(_queries(spans)) for genre, spans in dev.items()}
    outputs = {genre: trees.predict(matrix) for genre, matrix in dev_rows.items()}
    truth = {g: np.array([span.share for span in spans], np.float32) for g, spans in dev.items()}
    all_outputs, all_truth = (np.concatenate(list(part.values())) for part in (outputs, truth))
    cut = max(np.arange(0.2, 0.45, 0.01), key=lambda c: macro_f1(all_truth > 0, all_outputs >= c))
    xs, ys = _calibrate(all_outputs, all_truth)
    final = _fit(np.concatenate([rows, *dev_rows.values()]), np.concatenate([shares, all_truth]))
    (job.models / "complexity.txt.gz").write_bytes(final.to_bytes())
    np.savez_compressed(
        job.models / "complexity.npz",
        directions=directions,
        outputs=xs,
        shares=ys,
        complex_from=np.interp(cut, xs, ys),
    )
    return Card(
        "Predicts the share of readers who find a span hard. The curve from its output to that "
        "share, and the cut for the binary label, are set on the dev sets, which also give "
        "the scores below. The trees that ship are then fitted to the train and dev sets together.",
        [credits.CWI, "The plain-language list's phrases, as hard spans; model-labelled"],
        {**_SETTINGS, "trees": _TREES, "spans": len(shares) + len(all_truth)},
        {f"{g} dev macro-F1": macro_f1(truth[g] > 0, outputs[g] >= cut) for g in GENRES},
    )
