"""A linear probe that reads a word's Penn tag from RoBERTa's last layer."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from ml.candidates.target import TAGS
from ml.datasets.substitution import read_coinco
from ml.neural.prepare import prepare_masked_lm
from ml.neural.roberta import Roberta
from ml.training import credits
from ml.training.job import Card, Job

_SENTENCES = 1_500
_MERGED = {"VBP": "VB", "RBR": "JJR", "RBS": "JJS"}  # each pair is spelt alike


def train(job: Job) -> Card:
    def encode(path: Path) -> None:
        roberta = Roberta(prepare_masked_lm(job.cache))
        states, tags = [], []
        for items in sorted(read_coinco(job.data), key=len, reverse=True)[:_SENTENCES]:
            text = items[0].text
            encoded = roberta.encode(roberta.pieces(text))
            for item in items:
                if (tag := _MERGED.get(item.tag, item.tag)) in TAGS:
                    first = len(roberta.pieces(text[: item.start].rstrip()))
                    last = max(first + 1, len(roberta.pieces(text[: item.end])))
                    states.append(encoded[first:last].mean(axis=0))
                    tags.append(TAGS.index(tag))
        np.savez(path, states=states, tags=tags)

    with np.load(job.stage("tagger.npz", encode)) as stored:
        states, tags = stored["states"], stored["tags"]
    held_out = np.arange(len(tags)) // 100 % 10 == 0
    probe = LogisticRegression(C=0.3, max_iter=300).fit(states[~held_out], tags[~held_out])
    weights, bias = probe.coef_.astype(np.float32), probe.intercept_.astype(np.float32)
    np.savez_compressed(job.models / "tagger.npz", weights=weights, bias=bias)
    return Card(
        "Chooses among the tags that the dictionary allows for a word, so that replacements "
        "take its tense and number. CoInCo's tags are automatic, and some are wrong.",
        [credits.COINCO, credits.ROBERTA],
        {"model": "logistic regression", "words": len(tags)},
        {
            "held-out accuracy, without the dictionary": probe.score(
                states[held_out], tags[held_out]
            )
        },
    )
