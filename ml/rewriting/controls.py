"""The grade token. One token carries three values, and its embedding is linear in each."""

from itertools import product
from typing import NamedTuple

from ml.grades import HIGHEST_GRADE, LOWEST_GRADE
from ml.text.tokens import token_texts

# The models without the token and without RL, which `plainer eval rewrite` compares with.
NO_TOKEN, SUPERVISED = "simplifier-no-token.safetensors", "simplifier-supervised.safetensors"
_STEPS = (0.5, 0.5, 0.05)
_RANGES = ((LOWEST_GRADE, HIGHEST_GRADE), (0, 5), (0, 0.6))
_MIDDLES, _SPREADS = (6, 1.5, 0.3), (2, 1, 0.15)


class Controls(NamedTuple):
    grade: float  # of the rewrite
    gap: float  # how far that is below the source's
    novelty: float  # the share of the rewrite's words that the source lacks

    @classmethod
    def towards(cls, source_grade: float, grade: float, boldness: float = 1.0) -> "Controls":
        """What to ask for. The line is near that of the training pairs."""
        gap = max(source_grade - grade, 0)
        return cls(source_grade - gap, gap, min(0.15 + 0.1 * gap, 0.45) * boldness)

    @classmethod
    def of_pair(cls, source: str, target: str, source_grade: float, grade: float) -> "Controls":
        old, new = (
            [word.lower() for word in token_texts(text) if word[0].isalnum()]
            for text in (source, target)
        )
        novelty = sum(word not in old for word in new) / max(len(new), 1)
        return cls(grade, source_grade - grade, novelty)

    @property
    def number(self) -> int:
        """This token's place in `EVERY_CONTROL`."""
        index = 0
        for value, step, (low, high) in zip(self, _STEPS, _RANGES, strict=True):
            index *= round((high - low) / step) + 1
            index += round((min(max(value, low), high) - low) / step)
        return index

    @property
    def features(self) -> list[float]:
        """A constant and the standardised values: the weights of four trained vectors."""
        scaled = zip(self, _MIDDLES, _SPREADS, strict=True)
        return [1.0, *((value - middle) / spread for value, middle, spread in scaled)]


NEUTRAL = Controls(*_MIDDLES)  # given with every sentence, it is as good as no token
# No rewrite lies in these corners of the grid, so their tokens are free to ask for something else:
# the sentence's own words in shorter sentences, and the sentence without its padding.
SPLIT = Controls(HIGHEST_GRADE, _RANGES[1][1], 0)
TIGHTEN = Controls(LOWEST_GRADE, 0, _RANGES[2][1])
EVERY_CONTROL = [
    Controls(*values)
    for values in product(
        *(
            [low + n * step for n in range(round((high - low) / step) + 1)]
            for step, (low, high) in zip(_STEPS, _RANGES, strict=True)
        )
    )
]


def control_token(number: int) -> str:
    return f"<control{number}>"
