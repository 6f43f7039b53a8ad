"""An adapted encoder in CTranslate2 int8, with its head's weights beside it."""

import hashlib
from pathlib import Path

import ctranslate2
import numpy as np
from cachetools import cached
from tokenizers import Tokenizer

from ml.lexicon.vectors import Floats
from ml.neural.bases import load_tokenizer

LONGEST = 512  # pieces


@cached({}, key=lambda folder: hashlib.sha256((folder / "tokenizer.json").read_bytes()).digest())
def _shared_tokenizer(folder: Path) -> Tokenizer:
    """Adapters of one base have the same tokenizer, and each copy would hold 30 MB."""
    tokenizer = load_tokenizer(folder)
    tokenizer.enable_truncation(LONGEST)
    return tokenizer


class Encoder:
    def __init__(self, folder: Path) -> None:
        # A second thread would save a short sentence little time, and cost a quarter more CPU.
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        self._tokenizer = _shared_tokenizer(folder)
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
