"""The simplifier, in CTranslate2 int8. policy.py is the same model in torch."""

from collections.abc import Collection, Sequence
from pathlib import Path

import ctranslate2

from ml.neural.bases import COMMON_PIECES, half_the_cores, load_tokenizer
from ml.rewriting.controls import Controls, control_token

LONGEST_PIECES = 100  # about 80 words; it was trained on none longer
_BATCH, _MOST_THREADS = 32, 4
_ALWAYS = ("</s>", ".", ",", "-", "'s", "'", ":")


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

    def _ruled_out(self, sources: Sequence[list[str]], words: Collection[str]) -> list[list[str]]:
        spellings = " ".join(f"{word} {word.capitalize()}" for word in words)
        allowed = set(self._pieces(spellings)).union(*sources)
        return [sequence for piece, sequence in self._optional.items() if piece not in allowed]

    def generate(
        self, prompts: Sequence[tuple[str, Controls]], words: Collection[str] = ()
    ) -> list[str]:
        """A greedy draft for each. One that never ends comes back empty, not cut.

        Given `words`, it writes with their pieces and the sources' own alone.
        """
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
            use_vmap=bool(words),
            suppress_sequences=self._ruled_out(sources, words) if words else None,
        )
        written = (result.hypotheses[0][2:] for result in results)
        return [self._text(pieces) if pieces[-1:] == ["</s>"] else "" for pieces in written]

    def _text(self, pieces: list[str]) -> str:
        return str(self._tokenizer.decode([self._ids[piece] for piece in pieces])).strip()

    def drafts(
        self, sentence: str, controls: Sequence[Controls], words: Collection[str]
    ) -> list[str]:
        """The distinct drafts for these tokens, from one batch."""
        distinct = {each.number: each for each in controls}.values()
        written = self.generate([(sentence, each) for each in distinct], words)
        return list(dict.fromkeys(filter(None, written)))
