"""Words that a masked language model would put in the slot, under two framings."""

import re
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


class MaskedLanguageModel:
    def __init__(self, roberta: Roberta) -> None:
        self.roberta = roberta

    def states(self, slot: Slot) -> Floats:
        """The costly part: (2 + framings, 768), which training checkpoints."""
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
        paired = self.roberta.encode([*original, *neutral[-_WIDE:], MASK, *after[:_WIDE]])
        lead = [*before[-_NARROW:], *target, *pieces(" (that is,")]
        glossed = self.roberta.encode([*lead, MASK, *pieces(")"), *after[:_NARROW]])
        first = len(before[-_WIDE:])
        return np.stack(
            [
                paired[first : first + len(words[0])].mean(axis=0),
                paired[first + len(target) - len(words[-1]) : first + len(target)].mean(axis=0),
                paired[len(original) + len(neutral[-_WIDE:])],
                glossed[len(lead)],
            ]
        )

    def read(self, states: Floats) -> Reading:
        log_probs, words = self.roberta.word_log_probs(states[2:]), self.roberta.words
        best = [[words[row] for row in top_indices(line, max(_PROPOSALS))] for line in log_probs]
        return Reading(states[0], states[1], log_probs, best)

    def propose(self, reading: Reading) -> list[str]:
        framings = zip(reading.best_words, _PROPOSALS, strict=True)
        return [word for words, count in framings for word in words[:count]]

    def row(self, phrase: str) -> tuple[int, bool]:
        """The vocabulary row of the phrase or of its first piece, and whether it is whole."""
        index = self.roberta.index
        prefixes = (phrase[:length] for length in range(len(phrase), 0, -1))
        start = next((prefix for prefix in prefixes if prefix in index), "x")
        return index[start], start == phrase
