"""The shipped LambdaMART ranker, its confidence model, and the general set's features."""

import zlib

import lightgbm
import numpy as np

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.datasets.substitution import Item, read_own_items, sentence_key
from ml.evaluation.metrics import substitution_scores
from ml.grades import DEFAULT_GRADE
from ml.neural.prepare import prepare_masked_lm
from ml.neural.roberta import Roberta
from ml.ranking.judged import JudgedLists
from ml.ranking.lambdamart import fit_lambdamart, graded_relevance
from ml.ranking.pairs import column
from ml.ranking.precedents import PRECEDENTS
from ml.ranking.ranker import Ranker
from ml.ranking.shortlist import Shortlister
from ml.resources import Resources
from ml.training import credits
from ml.training.job import SEED, Card, Job
from ml.training.ranking_data import Labelled, labelled_lists, training_items
from ml.trees import Trees

_SETTINGS = {
    "num_iterations": 250,
    "learning_rate": 0.05,
    "num_leaves": 24,
    "min_data_in_leaf": 60,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "max_bin": 63,
    "seed": SEED,
}
_GAINS = [0, 3, 4, 5, 7]  # being right at all matters more than being the favourite
_WEIGHTS = {"lexmturk": 1.0, "own": 0.8, "benchls": 0.6, "swords": 0.5, "coinco": 0.4}
_NO_SUBSTITUTE_WEIGHT = 2.5  # no public set has such items, and real text is full of them
_FOLDS = 4


def _weight(item: Item) -> float:
    return _WEIGHTS[item.source] if item.votes else _NO_SUBSTITUTE_WEIGHT


def fit(lists: list[Labelled]) -> Ranker:
    lists = [entry for entry in lists if len(entry.votes)]
    sizes = [len(entry.votes) for entry in lists]
    features = np.concatenate([entry.shortlist.features for entry in lists])
    features[:, np.isin(lists[0].shortlist.names, PRECEDENTS)] = 0  # no tree can then read them
    votes = np.concatenate([entry.votes for entry in lists])
    weights = np.repeat([_weight(entry.item) for entry in lists], sizes).astype(np.float32)
    order = fit_lambdamart(
        features,
        graded_relevance(votes),
        sizes,
        {**_SETTINGS, "label_gain": _GAINS},
        weights=weights,
    )
    settings = {**_SETTINGS, "objective": "binary", "verbosity": -1, "deterministic": True}
    confidence = lightgbm.train(settings, lightgbm.Dataset(features, votes > 0, weight=weights))
    return Ranker(order, Trees(confidence))


def fold_of(item: Item) -> int:
    return zlib.crc32(sentence_key(item.text).encode()) % _FOLDS


def _cross_validate(job: Job, lists: list[Labelled]) -> dict[str, float]:
    shown, gold = [], []
    for fold in range(_FOLDS):
        job.report(f"fold {fold + 1} of {_FOLDS}")
        ranker = fit([entry for entry in lists if fold_of(entry.item) != fold])
        for entry in lists:
            if fold_of(entry.item) == fold and entry.item.source == "lexmturk":
                rows = ranker.score(entry.shortlist).offered(DEFAULT_GRADE)
                shown.append([entry.shortlist.candidates[row].form for row in rows])
                gold.append(entry.item.votes)
    scores = substitution_scores(shown, gold)
    return {f"LexMTurk {name}, folds split by sentence": value for name, value in scores.items()}


def _save_general_set(job: Job, shortlister: Shortlister, ranker: Ranker) -> None:
    """Its features ship, so that the retraining gate needs no neural model."""
    lists = labelled_lists(job, shortlister, read_own_items(job.models / "general_set.txt"))
    parts = []
    for entry in lists:
        scored = ranker.score(entry.shortlist)
        rows = scored.offered(DEFAULT_GRADE)
        trigram = [entry.shortlist.candidates[row].trigram_score for row in rows]
        # Any good substitute counts the same: preferring one of them is a house style, not harm.
        good = (entry.votes[rows] > 0).astype(np.float32)
        features, shipped = entry.shortlist.features[rows], scored.at_grade(DEFAULT_GRADE)[rows]
        if rows:
            parts.append(
                JudgedLists(features, shipped, column(trigram), good, np.array([len(rows)]))
            )
    JudgedLists.join(parts).save(job.models / "general_set.npz")


def open_shortlister(job: Job) -> Shortlister:
    masked_lm = MaskedLanguageModel(Roberta(prepare_masked_lm(job.cache)))
    return Shortlister(Resources(job.models), masked_lm)


def train(job: Job) -> Card:
    shortlister = open_shortlister(job)
    lists = labelled_lists(job, shortlister, training_items(job.data))
    ranker = fit(lists)
    (job.models / "ranker.txt.gz").write_bytes(ranker.order.to_bytes())
    (job.models / "confidence.txt.gz").write_bytes(ranker.confidence.to_bytes())
    _save_general_set(job, shortlister, ranker)
    names = [name for name in lists[0].shortlist.names if name not in PRECEDENTS]
    return Card(
        "LambdaMART orders the candidates. A binary model on the same features estimates whether "
        "people would give each one, and those below a threshold are not shown.",
        [
            credits.LEXMTURK,
            credits.BENCHLS,
            credits.SWORDS,
            credits.COINCO,
            credits.OWN_ITEMS,
            credits.OWN_WORDBOOK,
        ],
        {**_SETTINGS, "lists": len(lists), "features": ", ".join(names)},
        _cross_validate(job, lists),
    )
