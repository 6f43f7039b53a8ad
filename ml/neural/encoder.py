"""An adapted encoder in CTranslate2 int8, with its head's weights beside it."""

import os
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

    def states(self, text: str, second: str | None = None) -> Floats:
        """The last layer's states for a text or a pair of texts, (pieces, 768)."""
        output = self._model.forward_batch([self._tokenizer.encode(text, second).ids])
        return np.array(output.last_hidden_state, dtype=np.float32)[0]  # type: ignore[no-any-return]

    def linear(self, name: str, inputs: Floats) -> Floats:
        # einsum, since BLAS would wake threads that then spin against CTranslate2's.
        products = np.einsum("oi,i->o", self._head[f"{name}.weight"], inputs)
        return np.asarray(products + self._head[f"{name}.bias"])
