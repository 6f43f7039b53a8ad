"""The difficulty estimator: a regressor trained with MSE (Yanamoto et al. 2022, equation 1)."""

from collections.abc import Iterator

import numpy as np
import torch

from ml.datasets.difficulty import read_cefr_sp, read_medreadme
from ml.datasets.pairs import is_overlap, overlaps_with_tests
from ml.rewriting.grading import plain
from ml.training import credits
from ml.training.adapters import DEVICE, ON_GPU, batches, fit, in_order_of_length, save_adapter
from ml.training.encoders import RANK, Regressor
from ml.training.job import Card, Job

_EPOCHS, _BATCH, _RATE = (5, 48, 8e-4) if ON_GPU else (1, 32, 8e-4)
_AT_ONCE = _BATCH if ON_GPU else 11  # padding costs a CPU more than calls do


def train(job: Job) -> Card:
    overlaps = overlaps_with_tests(job.data)
    labelled = read_cefr_sp(job.data, "train") + read_medreadme(job.data, "train")
    items = [(plain(text), level) for text, level in labelled if not is_overlap(text, overlaps)]
    model = Regressor(job).train()

    def losses(batch: list[tuple[str, float]]) -> Iterator[torch.Tensor]:
        sentences, levels = zip(*batch, strict=True)
        predicted = torch.stack(in_order_of_length(sentences, _AT_ONCE, len, model))
        yield torch.nn.functional.mse_loss(predicted, torch.tensor(levels, device=DEVICE))

    steps = batches(items, _BATCH, _EPOCHS, lambda _: 0)  # not by length, which tells the level
    fit(job, "estimator", model, steps, losses, _RATE)
    save_adapter(model, job.models / "estimator.safetensors")
    sentences, levels = zip(*read_cefr_sp(job.data, "dev"), strict=True)
    predicted = np.array(model.levels([plain(sentence) for sentence in sentences]))
    return Card(
        "A sentence's CEFR level: a LoRA adapter and a linear layer on the mean of the states.",
        [credits.MINILM, credits.CEFR_SP, credits.MEDREADME],
        {"sentences": len(items), "rank": RANK, "epochs": _EPOCHS, "learning rate": _RATE},
        {
            "Pearson, CEFR-SP Wiki-Auto dev": float(np.corrcoef(predicted, levels)[0, 1]),
            "mean absolute error in levels": float(np.abs(predicted - levels).mean()),
        },
    )
