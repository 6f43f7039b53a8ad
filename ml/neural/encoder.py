"""An adapted encoder in CTranslate2 int8, with its head's weights beside it."""

import os
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from ml.lexicon.vectors import Floats
from ml.neural.bases import load_tokenizer

THREADS = min(os.cpu_count() or 1, 4)
LONGEST = 512  # pieces


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=THREADS)
        self._tokenizer = load_tokenizer(folder)
        self._tokenizer.enable_truncation(LONGEST)
        with np.load(folder / "head.npz") as stored:
            self._head: dict[str, Floats] = {name: stored[name] for name in stored}

    def states(self, texts: Sequence[str | tuple[str, str]]) -> list[Floats]:
        """The last layer's states for each text or pair of texts, (pieces, 768)."""
        ids = [self._tokenizer.encode(*([t] if isinstance(t, str) else t)).ids for t in texts]
        states = np.array(self._model.forward_batch(ids).last_hidden_state, dtype=np.float32)
        return [row[: len(pieces)] for row, pieces in zip(states, ids, strict=True)]

    def linear(self, name: str, inputs: Floats) -> Floats:
        # einsum, since BLAS would wake threads that then spin against CTranslate2's.
        products = np.einsum("oi,i->o", self._head[f"{name}.weight"], inputs)
        return np.asarray(products + self._head[f"{name}.bias"])
