"""The linear model of a sentence's level that is blended with the estimator."""

import json

import numpy as np

from ml.datasets.difficulty import read_cefr_sp
from ml.datasets.pairs import is_overlap, overlaps_with_tests
from ml.resources import Resources
from ml.rewriting.grading import plain
from ml.rewriting.word_level import SHARE, WORD_LEVEL, WordLevel, word_signs
from ml.training import credits
from ml.training.job import Card, Job


def train(job: Job) -> Card:
    resources, overlaps = Resources(job.models), overlaps_with_tests(job.data)
    items = [item for item in read_cefr_sp(job.data, "train") if not is_overlap(item[0], overlaps)]
    rows = [word_signs(plain(sentence), resources.words) for sentence, _ in items]
    weights, *_ = np.linalg.lstsq(rows, [level for _, level in items])
    (job.models / WORD_LEVEL).write_text(json.dumps(weights.round(4).tolist()) + "\n", "utf-8")
    sentences, levels = zip(*read_cefr_sp(job.data, "dev"), strict=True)
    predicted = list(map(WordLevel(resources).of, map(plain, sentences)))
    return Card(
        "A sentence's CEFR level from its length and its words, by least squares.",
        [credits.CEFR_SP],
        {"sentences": len(items), "share of the blend with the estimator": SHARE},
        {"Pearson, CEFR-SP Wiki-Auto dev": float(np.corrcoef(predicted, levels)[0, 1])},
    )
