"""The simplifier, in CTranslate2 int8. policy.py is the same model in torch."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2

from ml.neural.bases import load_tokenizer
from ml.neural.encoder import THREADS
from ml.rewriting.controls import Controls, control_token

LONGEST_PIECES = 100  # about 80 words; it was trained on none longer


class Simplifier:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.Translator(
            str(folder), compute_type="int8", intra_threads=THREADS
        )
        self._tokenizer = load_tokenizer(folder)

    def _pieces(self, sentence: str) -> list[str]:
        return list(self._tokenizer.encode(f" {sentence}", add_special_tokens=False).tokens)

    def fits(self, sentence: str) -> bool:
        return len(self._pieces(sentence)) <= LONGEST_PIECES

    def drafts(self, sentence: str, controls: Sequence[Controls]) -> list[str]:
        """A greedy draft for each token, in one batch. One that never ends is dropped, not cut."""
        pieces = self._pieces(sentence)
        tokens = [control_token(n) for n in dict.fromkeys(each.number for each in controls)]
        results = self._model.translate_batch(
            [["<s>", token, *pieces, "</s>"] for token in tokens],
            target_prefix=[["<s>", token] for token in tokens],
            beam_size=1,
            max_decoding_length=int(len(pieces) * 1.4) + 16,
            return_end_token=True,
        )
        written = (result.hypotheses[0][2:] for result in results)
        ids = (map(self._tokenizer.token_to_id, row) for row in written if row[-1:] == ["</s>"])
        return list(dict.fromkeys(self._tokenizer.decode(list(row)).strip() for row in ids))
