"""The KenLM trigram model: how usual a wording is between its neighbours."""

import re
from collections.abc import Sequence
from pathlib import Path

import kenlm

_NUMBER = re.compile(r"\b\d\S*")


def mask_numbers(text: str) -> str:
    return _NUMBER.sub("0", text)


class Trigram:
    def __init__(self, path: Path) -> None:
        config = kenlm.Config()
        config.show_progress = False
        self._model = kenlm.Model(str(path), config)

    def score(self, words: Sequence[str]) -> float:
        """log10 probability of lower-case words, with no sentence marks added."""
        text = mask_numbers(" ".join(words)).encode("utf-8", "replace")
        return float(self._model.score(text, bos=False, eos=False))

    def follows(self, words: Sequence[str], following: Sequence[str]) -> float:
        """log10 probability that `following` comes next."""
        return self.score([*words, *following]) - self.score(words)

    def fit(self, left: Sequence[str], words: Sequence[str], right: Sequence[str]) -> float:
        """Pointwise mutual information with the neighbours, so a rare word is not punished."""
        apart = self.score(left) + self.score(words) + self.score(right)
        return self.score([*left, *words, *right]) - apart
