"""What a service has learned or been told, in the form that the engine takes. Internal."""

from collections.abc import Callable
from dataclasses import dataclass

from ml.lexicon.vectors import Floats
from ml.trees import Trees, fit_width


@dataclass(frozen=True)
class LearnedRanker:
    """Trees on top of the shipped ranker, or in its place when `from_empty`."""

    trees: Trees | None = None
    from_empty: bool = False

    def score(self, features: Floats, shipped: Floats, trigram: Floats) -> Floats:
        if self.trees is None:
            return trigram if self.from_empty else shipped  # Par4Sim began in trigram order
        learned = self.trees.predict(fit_width(features, self.trees.width))
        return learned if self.from_empty else shipped + learned


@dataclass(frozen=True)
class Preference:
    lemma: str
    source: str  # shown among the suggestion's sources
    priority: float = 0.0  # above zero it leads the list, highest first
    adds: bool = True  # False: only move it up, where it would be offered anyway


def no_preferences(lemma: str, pos: str) -> list[Preference]:
    return []


@dataclass(frozen=True)
class Adaptation:
    ranker: LearnedRanker = LearnedRanker()
    preferences: Callable[[str, str], list[Preference]] = no_preferences  # of a lemma and its pos
    is_banned: Callable[[str], bool] = lambda wording: False
