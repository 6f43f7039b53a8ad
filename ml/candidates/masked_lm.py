"""Words that a masked language model would put in the slot, under two framings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.lexicon.vectors import Floats, top_indices
from ml.neural.roberta import MASK, Roberta
from ml.text.slot import Slot

# paired: the sentence, then a masked copy (Qiang et al.'s LSBert). It keeps the meaning.
# glossed: "word (that is, MASK)". It asks for a synonym, whatever the article before it.
FRAMINGS = ("paired", "glossed")
_PROPOSALS = (25, 15)
_WIDE, _NARROW = 16, 9  # word pieces of context on each side


@dataclass(frozen=True)
class Reading:
    first_word: Floats  # the states of the slot's first and last words, for the tagger
    last_word: Floats
    log_probs: Floats  # (framings, vocabulary)
    best_words: list[list[str]]  # for each framing


@dataclass(frozen=True)
class _Framed:
    paired: list[str]
    glossed: list[str]
    first_word: slice  # in `paired`
    last_word: slice


class MaskedLanguageModel:
    def __init__(self, roberta: Roberta) -> None:
        self.roberta = roberta

    def _frame(self, slot: Slot) -> _Framed:
        left, right = slot.left, slot.right
        if (left + slot.written + right).isupper():
            left, right = left.lower(), right.lower()
        # The head knows lower-case words only, so the slot must not open the sentence.
        left = left.rstrip() if re.search(r"\w", left) else "And"
        pieces = self.roberta.pieces
        words = [pieces(f" {word}")[:_NARROW] for word in slot.phrase.split(" ")]
        target = [piece for word in words for piece in word]
        before, after = pieces(left), pieces(right)
        # "an MASK" would rule out every word that starts with a consonant.
        neutral = pieces(re.sub(r"\ban?$", "the", re.sub(r"^An?$", "The", left)))

        original = [*before[-_WIDE:], *target, *after[:_WIDE], "</s>", "</s>"]
        lead = [*before[-_NARROW:], *target, *pieces(" (that is,")]
        first = len(before[-_WIDE:])
        return _Framed(
            paired=[*original, *neutral[-_WIDE:], MASK, *after[:_WIDE]],
            glossed=[*lead, MASK, *pieces(")"), *after[:_NARROW]],
            first_word=slice(first, first + len(words[0])),
            last_word=slice(first + len(target) - len(words[-1]), first + len(target)),
        )

    def states(self, slot: Slot) -> Floats:
        """The costly part: (2 + framings, 768), which training checkpoints."""
        return self.all_states([slot])[0]

    def all_states(self, slots: Sequence[Slot]) -> list[Floats]:
        frames = [self._frame(slot) for slot in slots]
        encoded = self.roberta.encode_groups(
            [frame.paired for frame in frames], [frame.glossed for frame in frames]
        )
        return [
            np.stack(
                [
                    paired[frame.first_word].mean(axis=0),
                    paired[frame.last_word].mean(axis=0),
                    paired[frame.paired.index(MASK)],
                    glossed[frame.glossed.index(MASK)],
                ]
            )
            for frame, paired, glossed in zip(frames, *encoded, strict=True)
        ]

    def read(self, states: Floats) -> Reading:
        return self.read_all([states])[0]

    def read_all(self, all_states: Sequence[Floats]) -> list[Reading]:
        words, readings = self.roberta.words, []
        together = self.roberta.word_log_probs(np.stack([states[2:] for states in all_states]))
        for states, log_probs in zip(all_states, together, strict=True):
            best = [[words[n] for n in top_indices(line, max(_PROPOSALS))] for line in log_probs]
            readings.append(Reading(states[0], states[1], log_probs, best))
        return readings

    def propose(self, reading: Reading) -> list[str]:
        framings = zip(reading.best_words, _PROPOSALS, strict=True)
        return [word for words, count in framings for word in words[:count]]

    def row(self, phrase: str) -> tuple[int, bool]:
        """The vocabulary row of the phrase or of its first piece, and whether it is whole."""
        index = self.roberta.index
        prefixes = (phrase[:length] for length in range(len(phrase), 0, -1))
        start = next((prefix for prefix in prefixes if prefix in index), "x")
        return index[start], start == phrase
