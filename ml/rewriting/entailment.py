"""Entailment between a sentence and a draft, in CTranslate2 int8."""

from pathlib import Path

import numpy as np
from scipy.special import softmax

from ml.neural.encoder import Encoder

ENTAILED = 1  # of the base model's three labels


class Entailment:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder)

    def probability(self, premise: str, hypothesis: str) -> float:
        states = self._encoder.states(premise, hypothesis)
        hidden = np.tanh(self._encoder.linear("classifier.dense", states[0]))
        return float(softmax(self._encoder.linear("classifier.out_proj", hidden))[ENTAILED])
