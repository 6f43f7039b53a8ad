"""From a span to a ranked list, with the costly steps cached."""

import hashlib
import threading
from collections.abc import Sequence

from cachetools import LRUCache

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.candidates.pool import LOGGED
from ml.candidates.target import Target
from ml.errors import InvalidSpan
from ml.grades import check_grade
from ml.lexicon.vectors import Floats
from ml.neural.roberta import Roberta
from ml.ranking.adaptation import Adaptation
from ml.ranking.ranker import Ranker, Scored, arrange
from ml.ranking.shortlist import Proposals, Shortlister
from ml.resources import Resources
from ml.results import Suggestions
from ml.text.slot import Slot

_LONGEST_SPAN, _MOST_WORDS = 120, 8  # a longer span is a sentence, and has no substitute


class Suggester:
    def __init__(self, resources: Resources, roberta: Roberta, cache_size: int) -> None:
        self._shortlister = Shortlister(resources, MaskedLanguageModel(roberta))
        self._ranker = Ranker.load(resources.folder)
        self._states: LRUCache[bytes, Floats] = LRUCache(max(1, cache_size))
        self._scored: LRUCache[bytes, Scored] = LRUCache(max(1, cache_size))
        self._lock = threading.Lock()

    def suggest(
        self, text: str, start: int, end: int, grade: int, adaptation: Adaptation
    ) -> Suggestions:
        check_grade(grade)
        slot = Slot.find(text, start, end)
        if not _is_phrase(slot):
            return Suggestions([], slot.phrase[:_LONGEST_SPAN], "", slot.span, slot.sentence)
        with self._lock:
            target = self._target(slot)
        preferences = adaptation.preferences(target.lemma, target.pos)
        added: dict[str, list[str]] = {}
        for preference in preferences:
            if preference.adds:
                added.setdefault(preference.source, []).append(preference.lemma)
        with self._lock:
            scored = self._score(target, added)
        candidates = arrange(scored, grade, adaptation, preferences)
        return Suggestions(candidates, target.lemma, target.pos, slot.span, slot.sentence)

    def describe(
        self, text: str, start: int, end: int, grade: int, wordings: Sequence[str]
    ) -> Suggestions:
        """Today's features for a logged list. A wording that is never offered is left out."""
        slot = Slot.find(text, start, end)
        if not _is_phrase(slot):
            raise InvalidSpan(f"The span {start} to {end} is not a word or a short phrase.")
        with self._lock:
            target = self._target(slot)
            scored = self._score(target, {LOGGED: [wording.lower() for wording in wordings]})
        known = {s.text.lower(): s for s in scored.suggestions(grade)}
        found = [known[wording.lower()] for wording in wordings if wording.lower() in known]
        return Suggestions(found, target.lemma, target.pos, slot.span, slot.sentence)

    def score_without(self, slot: Slot, source: str) -> Scored:
        """For evaluation: the candidates when one source proposes nothing."""
        with self._lock:
            shortlist = self._shortlister.build(
                self._target(slot), lambda found: {**found, source: []}
            )
            return self._ranker.score(shortlist)

    def _target(self, slot: Slot) -> Target:
        key = _digest(slot.left, slot.written, slot.right)
        if key not in self._states:
            self._states[key] = self._shortlister.masked_lm.states(slot)
        return self._shortlister.target(slot, self._states[key])

    def _score(self, target: Target, added: Proposals) -> Scored:
        key = _digest(target.slot.text, target.slot.asked, added)
        if key not in self._scored:
            shortlist = self._shortlister.build(target, lambda found: {**added, **found})
            self._scored[key] = self._ranker.score(shortlist)
        return self._scored[key]


def _is_phrase(slot: Slot) -> bool:
    phrase = slot.phrase
    short = len(phrase) <= _LONGEST_SPAN and phrase.count(" ") < _MOST_WORDS
    return short and any("a" <= letter <= "z" for letter in phrase) and phrase.isprintable()


def _digest(*parts: object) -> bytes:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest()
