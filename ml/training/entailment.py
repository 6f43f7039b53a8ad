"""The entailment model, tuned to tell a faithful simplification from a fluent wrong one."""

import random
from collections.abc import Iterator

import torch
from sklearn.metrics import roc_auc_score

from ml.datasets.pairs import read_judged, read_written
from ml.resources import Resources
from ml.rewriting.meaning.kinship import Kinship
from ml.training import credits
from ml.training.adapters import DEVICE, ON_GPU, batches, fit, save_adapter
from ml.training.encoders import RANK, Entailer
from ml.training.job import SEED, Card, Job
from ml.training.spoiling import Example, Spoiler, both_ways

_MOST, _EPOCHS, _BATCH, _RATE = (200_000, 2, 128, 1e-3) if ON_GPU else (3_200, 1, 16, 5e-4)
_ONE_PAIR_IN = 1 if ON_GPU else 21  # odd, to take light and thorough rewrites in turn


def _spoiled(job: Job) -> list[Example]:
    pairs = read_written()[::_ONE_PAIR_IN]
    spoiler = Spoiler(job, Kinship(Resources(job.models)))
    faithful = [example for pair in pairs for example in both_ways(*pair[:2], True)]
    return [*faithful, *spoiler.wrong_words(pairs), *spoiler.wrong_structure(pairs)]


def _length(example: Example) -> int:
    return len(example.premise) + len(example.hypothesis)


def train(job: Job) -> Card:
    spoiled = [Example(*row) for row in job.json_stage("spoiled.json", lambda: _spoiled(job))]
    judged = [example for row in read_judged() for example in both_ways(*row)]
    held_out = read_judged(held_out=True)
    model = Entailer(job)

    def separation() -> float:
        scores = model.both_ways([row[:2] for row in held_out])
        return float(roc_auc_score([row.is_faithful for row in held_out], scores))

    def losses(batch: list[Example]) -> Iterator[torch.Tensor]:
        labels = torch.tensor([float(example.is_entailed) for example in batch], device=DEVICE)
        odds = model([example[:2] for example in batch])
        yield torch.nn.functional.binary_cross_entropy_with_logits(odds, labels)

    untuned = separation()
    examples = random.Random(SEED).sample(spoiled + judged, min(len(spoiled + judged), _MOST))
    steps = batches(examples, _BATCH, _EPOCHS, _length)
    fit(job, "entailment", model.train(), steps, losses, _RATE)
    save_adapter(model, job.models / "entailment.safetensors")
    return Card(
        "Entailment between a sentence and its rewrite: a LoRA adapter on an NLI model, trained on "
        "faithful rewrites, on copies of them spoiled by rule or by BART, and on labelled drafts.",
        [credits.MINILM, credits.BART, credits.OWN_PAIRS, credits.OWN_DRAFTS],
        {"examples": len(examples), "rank": RANK, "epochs": _EPOCHS, "learning rate": _RATE},
        {"AUC on held-out drafts, untuned": untuned, "AUC on held-out drafts": separation()},
    )
