"""The simplifier, in CTranslate2 int8. policy.py is the same model in torch."""

import math
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2

from ml.neural.bases import COMMON_PIECES, half_the_cores, load_tokenizer
from ml.rewriting.controls import Controls, control_token

LONGEST_PIECES = 100  # about 80 words; it was trained on none longer
_BATCH, _MOST_THREADS = 32, 4
_ALWAYS = ("</s>", ".", ",", "-", "'s", "'", ":")


class Draft(NamedTuple):
    text: str
    probability: float


class Simplifier:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.Translator(
            str(folder), compute_type="int8", intra_threads=half_the_cores(_MOST_THREADS)
        )
        self._tokenizer = load_tokenizer(folder)
        self._ids: dict[str, int] = self._tokenizer.get_vocab()
        # Pieces that can be ruled out, each as the sequence that CTranslate2 wants.
        common = (piece for piece, number in self._ids.items() if number < COMMON_PIECES)
        self._optional = {piece: [piece] for piece in common if piece not in _ALWAYS}

    def _pieces(self, sentence: str) -> list[str]:
        return list(self._tokenizer.encode(f" {sentence}", add_special_tokens=False).tokens)

    def fits(self, sentence: str) -> bool:
        return len(self._pieces(sentence)) <= LONGEST_PIECES

    def _ruled_out(self, sentence: str, words: Collection[str]) -> list[list[str]]:
        spellings = " ".join(f"{word} {word.capitalize()}" for word in words)
        allowed = {*self._pieces(spellings), *self._pieces(sentence)}
        return [sequence for piece, sequence in self._optional.items() if piece not in allowed]

    def _write(self, prompts: Sequence[tuple[str, Controls]], **search: Any) -> list[Draft]:
        """A greedy draft for each. One that never ends comes back empty, not cut."""
        tokens = [control_token(controls.number) for _, controls in prompts]
        sources = [self._pieces(sentence) for sentence, _ in prompts]
        results = self._model.translate_batch(
            [
                ["<s>", token, *pieces, "</s>"]
                for token, pieces in zip(tokens, sources, strict=True)
            ],
            target_prefix=[["<s>", token] for token in tokens],
            beam_size=1,
            max_batch_size=_BATCH,
            max_decoding_length=int(max(map(len, sources), default=0) * 1.4) + 16,
            return_end_token=True,
            return_scores=True,
            length_penalty=0,
            **search,
        )
        return [Draft(self._text(r.hypotheses[0][2:]), math.exp(r.scores[0])) for r in results]

    def _text(self, pieces: list[str]) -> str:
        ids = [self._ids[piece] for piece in pieces]
        return str(self._tokenizer.decode(ids)).strip() if pieces[-1:] == ["</s>"] else ""

    def generate(self, prompts: Sequence[tuple[str, Controls]]) -> list[str]:
        """The model alone, with every word open to it."""
        return [draft.text for draft in self._write(prompts)]

    def recast(self, sentences: Sequence[str], controls: Controls) -> list[Draft]:
        return self._write([(sentence, controls) for sentence in sentences], use_vmap=True)

    def drafts(
        self, sentence: str, controls: Sequence[Controls], words: Collection[str]
    ) -> list[str]:
        """The distinct drafts for these tokens, from one batch, in `words` and its own words."""
        distinct = {each.number: each for each in controls}.values()
        written = self._write(
            [(sentence, each) for each in distinct],
            use_vmap=True,
            suppress_sequences=self._ruled_out(sentence, words),
        )
        return list(dict.fromkeys(draft.text for draft in written if draft.text))
