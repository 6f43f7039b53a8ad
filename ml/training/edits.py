"""The model that says whether one change in a draft is right: LightGBM on model-labelled edits."""

import gzip
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np
from sklearn.metrics import roc_auc_score

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.datasets.pairs import read_drop_ins, read_judged, read_written
from ml.lexicon.vectors import Floats
from ml.neural.prepare import prepare_masked_lm
from ml.neural.roberta import Roberta
from ml.resources import Resources
from ml.rewriting.edit_context import NO_SIGNS, EditContext, Gap
from ml.rewriting.edit_features import EditFeatures, evidence, uses, verdict_keys
from ml.rewriting.edits import Change, Editable
from ml.rewriting.listed import inflected
from ml.rewriting.pruning import EDIT_TABLES, EDIT_TREES, LEAST_CONFIDENCE, is_short
from ml.rewriting.remembered import commonest, memorable
from ml.training import credits
from ml.training.job import SEED, Card, Job
from ml.trees import Trees

_TREES, _FOLDS = 900, 10
_GAPS_IN_CHECKPOINT, _GAPS_IN_PASS = 256, 16
# Each file of labelled changes, and whether its changes come from drafts.
_KINDS = {"edits": True, "recalled": False, "listed": False, "drafted": True}
_SETTINGS = {
    "objective": "binary", "learning_rate": 0.025, "num_leaves": 48, "min_data_in_leaf": 30,
    "feature_fraction": 0.25, "bagging_fraction": 0.8, "bagging_freq": 1, "lambda_l2": 15,
    "max_bin": 63, "seed": SEED, "num_threads": 1,
}  # fmt: skip


def _from_pairs() -> tuple[dict[str, set[str]], dict[str, list[str]]]:
    """Each source's evidence, and the commonest wordings of each phrase."""
    found: dict[str, set[str]] = defaultdict(set)
    memories = set()
    for source, target, _ in read_written():
        sentence = Editable(source)
        found[source].update(uses(sentence))
        for change in filter(is_short, sentence.changes(target)):
            found[source].update(evidence(sentence, change))
            memories.add((source, memorable(sentence, change)))
    return found, commonest(memory for _, memory in memories if memory)


def _drop_ins() -> dict[str, list[str]]:
    """Each form of a listed word, with its replacements in the same form."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for lemma, pos, wording in read_drop_ins():
        for form, new in inflected(lemma, pos, wording):
            found[form][new] = None
    return {form: list(wordings) for form, wordings in found.items()}


class _Labelled(NamedTuple):
    source: str
    sentence: Editable
    change: Change
    is_drafted: bool
    is_right: bool

    @property
    def fold(self) -> int:
        return len(self.source) % _FOLDS


def _labelled(*, held_out: bool) -> Iterator[_Labelled]:
    for kind, is_drafted in _KINDS.items():
        for source, edited, is_right in read_judged(kind, held_out=held_out):
            sentence = Editable(source)
            if len(changes := sentence.changes(edited)) == 1:
                yield _Labelled(source, sentence, changes[0], is_drafted, is_right)


def _context_signs(job: Job, context: EditContext, edits: Sequence[_Labelled]) -> list[list[float]]:
    """As `EditContext.of`, with the masked model's passes checkpointed."""
    places: dict[Gap, list[int]] = defaultdict(list)
    for place, edit in enumerate(edits):
        if gap := Gap.of(edit.sentence, edit.change):
            places[gap].append(place)
    signs = [NO_SIGNS] * len(edits)
    for gaps in _pieces_of(list(places), _GAPS_IN_CHECKPOINT):

        def encode(path: Path, gaps: Sequence[Gap] = gaps) -> None:
            states = [context.states(some) for some in _pieces_of(gaps, _GAPS_IN_PASS)]
            np.save(path, np.concatenate(states).astype(np.float16))

        name = f"gaps.{hashlib.sha256(repr(gaps).encode()).hexdigest()[:16]}.npy"
        states = np.load(job.stage(name, encode)).astype(np.float32)
        asked = {place: (gap, edits[place].change) for gap in gaps for place in places[gap]}
        for place, found in zip(asked, context.signs(gaps, states, asked.values()), strict=True):
            signs[place] = found
    return signs


def _pieces_of(gaps: Sequence[Gap], size: int) -> Iterator[Sequence[Gap]]:
    return (gaps[first : first + size] for first in range(0, len(gaps), size))


def train(job: Job) -> Card:
    by_source, wordings = _from_pairs()
    counts = Counter(key for keys in by_source.values() for key in keys)
    # Fold by fold, since leaving out one label at a time would give that label away.
    verdicts: list[Counter[str]] = [Counter() for _ in range(_FOLDS)]
    for edit in _labelled(held_out=False):
        verdicts[edit.fold].update(verdict_keys(edit.sentence, edit.change, edit.is_right))
    counts = sum(verdicts, counts)
    drop_ins = _drop_ins()
    for form, listed in drop_ins.items():
        wordings[form] = list(dict.fromkeys([*listed, *wordings.get(form, ())]))
    resources = Resources(job.models)
    features = EditFeatures(resources, drop_ins)
    masked_lm = MaskedLanguageModel(Roberta(prepare_masked_lm(job.cache)))
    context = EditContext(masked_lm, resources.synonyms)

    def table(held_out: bool) -> tuple[Floats, Floats]:
        def row(edit: _Labelled) -> list[float]:
            # A sentence's own rewrites and labels must not vouch for it.
            own, fold = by_source.get(edit.source, ()), verdicts[edit.fold]

            def count(key: str) -> int:
                return counts[key] - (key in own) - (0 if held_out else fold[key])

            return features.of(edit.sentence, edit.change, count, edit.is_drafted)

        edits = list(_labelled(held_out=held_out))
        signs = _context_signs(job, context, edits)
        rows = np.hstack([list(map(row, edits)), signs], dtype=np.float32)
        return rows, np.array([edit.is_right for edit in edits], dtype=np.float32)

    rows, labels = table(held_out=False)
    dataset = lightgbm.Dataset(rows, labels)
    trees = Trees(lightgbm.train({**_SETTINGS, "verbosity": -1}, dataset, _TREES))
    (job.models / EDIT_TREES).write_bytes(trees.to_bytes())
    tables = {"counts": counts, "wordings": wordings, "drop-ins": drop_ins}
    packed = json.dumps(tables, sort_keys=True, separators=(",", ":")).encode()
    (job.models / EDIT_TABLES).write_bytes(gzip.compress(packed, mtime=0))
    held_rows, is_right = table(held_out=True)
    scores = trees.predict(held_rows)
    is_kept = scores >= LEAST_CONFIDENCE
    return Card(
        "Whether one change in a draft is right, from how often faithful rewrites make it, how "
        "alike its words are, and how well RoBERTa and the trigram model find that it fits. "
        "Scores are on held-out sentences.",
        [credits.OWN_PAIRS, credits.OWN_DRAFTS, credits.OWN_WORDBOOK],
        {**_SETTINGS, "trees": _TREES, "labelled changes": len(labels)},
        {
            "AUC": float(roc_auc_score(is_right, scores)),
            "share of all changes that are right": float(is_right.mean()),
            "share of kept changes that are right": float(is_right[is_kept].mean()),
            "share of right changes that are kept": float(is_kept[is_right == 1].mean()),
        },
    )
