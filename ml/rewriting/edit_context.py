"""What the masked language model makes of a change: whether it fits here, and in this sense."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.lexicon.vectors import Floats, Vectors, lemma_vector, top_indices, unit
from ml.neural.roberta import MASK
from ml.rewriting.edits import Change, Editable
from ml.rewriting.meaning.reading import FUNCTION_WORDS

_WIDE, _NARROW = 11, 4  # word pieces on each side of the bare gap, and of the glossed one
_BEST_WORDS, _SIGNS_EACH = 20, 9
NO_SIGNS = [float("nan")] * (2 * _SIGNS_EACH)


class Gap(NamedTuple):
    left: str
    old: str
    right: str

    @classmethod
    def of(cls, sentence: Editable, change: Change) -> "Gap | None":
        """None unless words take the place of words."""
        sides = sentence.words[change.start : change.end], change.words
        if not all(side and all(word[0].isalpha() for word in side) for side in sides):
            return None
        left, right = sentence.text(0, change.start), sentence.text(change.end, None)
        if sentence.words[change.start - 1 : change.start] == ["a"]:  # "an" would rule words out
            left = f"{sentence.text(0, change.start - 1)} the"
        return cls(left or "And", " ".join(sides[0]), right)


def _main_word(words: Sequence[str]) -> str:
    return next((word for word in words if word not in FUNCTION_WORDS), words[0])


class EditContext:
    def __init__(self, masked_lm: MaskedLanguageModel, synonyms: Vectors) -> None:
        self._masked_lm, self._roberta, self._synonyms = masked_lm, masked_lm.roberta, synonyms

    def states(self, gaps: Sequence[Gap]) -> Floats:
        """The costly part, (gaps, 2, 768): each gap left bare, and glossed "old (that is, _)"."""
        pieces, bare, glossed = self._roberta.pieces, [], []
        for gap in gaps:
            left, right = pieces(gap.left), pieces(gap.right)
            bare.append([*left[-_WIDE:], MASK, *right[:_WIDE]])
            gloss = [*pieces(f" {gap.old} (that is,"), MASK, *pieces(")")]
            glossed.append([*left[-_NARROW:], *gloss, *right[:_NARROW]])
        encoded = self._roberta.encode_groups(bare, glossed)
        at_mask = [
            [states[framed.index(MASK)] for framed, states in zip(*framing, strict=True)]
            for framing in zip((bare, glossed), encoded, strict=True)
        ]
        return np.array(at_mask, dtype=np.float16).astype(np.float32).swapaxes(0, 1)

    def signs(
        self, gaps: Sequence[Gap], states: Floats, asked: Iterable[tuple[Gap, Change]]
    ) -> list[list[float]]:
        readings = dict(zip(gaps, self._roberta.word_log_probs(states), strict=True))
        senses = {
            gap: [self._sense(gap, line) for line in lines] for gap, lines in readings.items()
        }
        return [
            [
                sign
                for log_probs, sense in zip(readings[gap], senses[gap], strict=True)
                for sign in self._signs(gap.old.split(), change.words, log_probs, sense)
            ]
            for gap, change in asked
        ]

    def of(self, sentence: Editable, changes: Sequence[Change]) -> list[list[float]]:
        asked = {change: gap for change in changes if (gap := Gap.of(sentence, change))}
        gaps = list(dict.fromkeys(asked.values()))
        pairs = ((gap, change) for change, gap in asked.items())
        signs = self.signs(gaps, self.states(gaps), pairs) if gaps else []
        found = dict(zip(asked, signs, strict=True))
        return [found.get(change, NO_SIGNS) for change in changes]

    def _sense(self, gap: Gap, log_probs: Floats) -> Floats:
        """The mean synonym vector of the words that could fill the gap."""
        words = self._roberta.words
        best = [row for row in top_indices(log_probs, _BEST_WORDS) if words[row] != gap.old]
        vectors = np.stack([lemma_vector(self._synonyms, words[row]) for row in best])
        return unit(softmax(log_probs[best] / 2) @ vectors)

    def _signs(
        self, old: list[str], new: list[str], log_probs: Floats, sense: Floats
    ) -> list[float]:
        (was, was_whole), (now, is_whole) = (self._masked_lm.row(_main_word(w)) for w in (old, new))
        before, after = float(log_probs[was]), float(log_probs[now])
        near_old, near_new = (
            float(sense @ lemma_vector(self._synonyms, _main_word(words))) for words in (old, new)
        )
        return [
            after, before, after - before, after - float(log_probs.max()),
            float((log_probs > after).sum()), float(log_probs[self._masked_lm.row(new[0])[0]]),
            2 * is_whole + was_whole, near_new, near_new - near_old,
        ]  # fmt: skip
