"""Vectors that carry PPDB's knowledge to a machine that lacks the database."""

import torch

from ml.datasets.paraphrases import read_ppdb_pairs
from ml.lexicon.vectors import Vectors
from ml.training import credits
from ml.training.contrastive import fit_pairs, pair_loss
from ml.training.job import SEED, Card, Job
from ml.training.vocabulary import common_words

_DIMENSIONS, _EPOCHS, _SCALE = 128, 10, 12.0


def train(job: Job) -> Card:
    torch.manual_seed(SEED)
    vocabulary = common_words(job)
    known = set(vocabulary)
    pairs = [(a, b) for a, b in read_ppdb_pairs(job.data) if a != b and a in known and b in known]
    paired = {word for pair in pairs for word in pair}
    words = [word for word in vocabulary if word in paired]
    index = {word: row for row, word in enumerate(words)}
    table = torch.nn.Embedding(len(words), _DIMENSIONS, sparse=True)
    torch.nn.init.normal_(table.weight, std=0.1)
    fit_pairs(
        torch.tensor([(index[a], index[b]) for a, b in pairs]),
        lambda batch: pair_loss(table(batch[:, 0]), table(batch[:, 1]), _SCALE),
        torch.optim.SparseAdam(table.parameters(), lr=0.04),
        epochs=_EPOCHS,
        batch_size=1024,
    )
    Vectors(words, table.weight.detach().numpy()).save(job.models / "ppdb.npz")
    return Card(
        "Word vectors trained with a contrastive loss, so that PPDB paraphrases are neighbours.",
        [credits.PPDB1, credits.PPDB2],
        {"dimensions": _DIMENSIONS, "epochs": _EPOCHS, "pairs": len(pairs), "words": len(words)},
    )
