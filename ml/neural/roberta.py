"""RoBERTa in CTranslate2 int8, with its masked-word head applied in NumPy."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import ctranslate2
import numpy as np
from scipy.special import erf, log_softmax
from tokenizers import Tokenizer

from ml.lexicon.vectors import Floats, unpack_words
from ml.neural.bases import half_the_cores

MASK = "<mask>"
_PASSES_AT_ONCE, _MOST_THREADS_EACH = 2, 2
_BLOCK_ROWS = 128
# At other widths attention sums in another order, int8 rounding magnifies the difference, and a
# writer's list would depend on who else was in the batch.
_WIDTH_STEP = 16


class Roberta:
    def __init__(self, folder: Path) -> None:
        threads = half_the_cores(_MOST_THREADS_EACH)
        self._encoder = ctranslate2.Encoder(
            str(folder), compute_type="int8", inter_threads=_PASSES_AT_ONCE, intra_threads=threads
        )
        self._passes = ThreadPoolExecutor(_PASSES_AT_ONCE, "roberta")
        self._in_use = threading.Lock()
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        with np.load(folder / "head.npz") as stored:
            self._head = {name: stored[name] for name in stored}
        self.words = unpack_words(self._head["words"])
        output = self._head.pop("output")
        padded = np.pad(output, ((0, -len(output) % _BLOCK_ROWS), (0, 0)))
        self._blocks = padded.reshape(-1, 1, _BLOCK_ROWS, output.shape[1])
        self.index = {word: row for row, word in enumerate(self.words)}

    def pieces(self, text: str) -> list[str]:
        # A "<mask>" or "</s>" that a writer typed is text, not a control token.
        encoded = self._tokenizer.encode(text.replace("<", "("), add_special_tokens=False)
        return list(encoded.tokens)

    def encode(self, pieces: list[str]) -> Floats:
        """The last layer's states, (len(pieces), 768)."""
        return self.encode_all([pieces])[0]

    def encode_groups(self, *groups: Sequence[list[str]]) -> list[list[Floats]]:
        """Side by side on an idle model, which is sooner; else in one pass, which is cheaper."""
        if self._in_use.acquire(blocking=False):
            try:
                return list(self._passes.map(self.encode_all, groups))
            finally:
                self._in_use.release()
        encoded = iter(self.encode_all([pieces for group in groups for pieces in group]))
        return [list(islice(encoded, len(group))) for group in groups]

    def encode_all(self, inputs: Sequence[list[str]]) -> list[Floats]:
        """One pass for them all, which reads the weights once."""
        lengths = np.array([len(pieces) + 2 for pieces in inputs], dtype=np.int32)
        width = lengths.max() + -lengths.max() % _WIDTH_STEP
        ids = np.zeros((len(inputs), width), dtype=np.int32)
        for row, pieces in zip(ids, inputs, strict=True):
            marked = ("<s>", *pieces, "</s>")
            row[: len(marked)] = [self._tokenizer.token_to_id(piece) for piece in marked]
        view = ctranslate2.StorageView.from_array
        output = self._encoder.forward_batch(view(ids), view(lengths))
        states = np.array(output.last_hidden_state, dtype=np.float32)
        return [rows[1 : length - 1] for rows, length in zip(states, lengths, strict=True)]

    def word_log_probs(self, states: Floats) -> Floats:
        """(..., n, 768) states to (..., n, len(words)) log-probabilities."""
        head = self._head
        hidden = states @ head["dense"].T + head["dense_bias"]
        hidden = hidden * 0.5 * (1 + erf(hidden / 2**0.5))
        hidden = (hidden - hidden.mean(-1, keepdims=True)) / np.sqrt(
            hidden.var(-1, keepdims=True) + 1e-5
        )
        hidden = (hidden * head["norm"] + head["norm_bias"]).astype(np.float32)
        # (blocks, all states, rows, 1): each block stays in the CPU's cache for all the states.
        products = self._blocks @ hidden.reshape(-1, hidden.shape[-1], 1)
        logits = products.swapaxes(0, 1).reshape(*states.shape[:-1], -1)[..., : len(self.words)]
        logits = logits + head["output_bias"]
        return np.asarray(log_softmax(logits, axis=-1), dtype=np.float32)
