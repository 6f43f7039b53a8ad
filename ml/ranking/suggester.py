"""From a span to a ranked list, with the costly steps cached."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.candidates.pool import LOGGED
from ml.candidates.target import Target
from ml.errors import InvalidSpan
from ml.grades import check_grade
from ml.lexicon.vectors import Floats
from ml.ranking.adaptation import Adaptation
from ml.ranking.ranker import Ranker, Scored, arrange
from ml.ranking.shortlist import Proposals, Shortlister
from ml.resources import Resources
from ml.results import Suggestions
from ml.text.slot import Slot

_LONGEST_SPAN, _MOST_WORDS = 120, 8  # a longer span is a sentence, and has no substitute


class Question(NamedTuple):
    slot: Slot
    grade: int
    adaptation: Adaptation


class _Seen(NamedTuple):
    """What is kept of a span. Its log-probabilities are ten times the size, and seldom needed."""

    states: Floats
    lemma: str
    pos: str
    target: Target | None = None  # only while it is new


class Suggester:
    def __init__(
        self, resources: Resources, masked_lm: MaskedLanguageModel, cache_size: int
    ) -> None:
        self._shortlister = Shortlister(resources, masked_lm)
        self._ranker = Ranker.load(resources.folder)
        self._seen: LRUCache[bytes, _Seen] = LRUCache(max(1, cache_size))
        self._scored: LRUCache[bytes, Scored] = LRUCache(max(1, cache_size))
        self._cache_lock = threading.Lock()
        # One list at a time is scored, while the neural model may already read the next span.
        self._lock = threading.Lock()

    def suggest(
        self, text: str, start: int, end: int, grade: int, adaptation: Adaptation
    ) -> Suggestions:
        check_grade(grade)
        return self.suggest_all([Question(Slot.find(text, start, end), grade, adaptation)])[0]

    def suggest_all(self, questions: Sequence[Question]) -> list[Suggestions]:
        """The neural model reads all the new spans in one pass."""
        seen = iter(self._read([slot for slot, *_ in questions if _is_phrase(slot)]))
        return [
            self._answer(question, next(seen))
            if _is_phrase(slot := question.slot)
            else Suggestions([], slot.phrase[:_LONGEST_SPAN], "", slot.span, slot.sentence)
            for question in questions
        ]

    def describe(
        self, text: str, start: int, end: int, grade: int, wordings: Sequence[str]
    ) -> Suggestions:
        """Today's features for a logged list. A wording that is never offered is left out."""
        slot = Slot.find(text, start, end)
        if not _is_phrase(slot):
            raise InvalidSpan(f"The span {start} to {end} is not a word or a short phrase.")
        [seen] = self._read([slot])
        scored = self._score(slot, seen, {LOGGED: [wording.lower() for wording in wordings]})
        known = {s.text.lower(): s for s in scored.suggestions(grade)}
        found = [known[wording.lower()] for wording in wordings if wording.lower() in known]
        return Suggestions(found, seen.lemma, seen.pos, slot.span, slot.sentence)

    def score_without(self, slot: Slot, source: str) -> Scored:
        """For evaluation: the candidates when one source proposes nothing."""
        [seen] = self._read([slot])
        with self._lock:
            target = self._shortlister.target(slot, seen.states)
            shortlist = self._shortlister.build(target, lambda found: {**found, source: []})
            return self._ranker.score(shortlist)

    def _read(self, slots: Sequence[Slot]) -> list[_Seen]:
        keys = [_digest(slot.left, slot.written, slot.right) for slot in slots]
        masked_lm = self._shortlister.masked_lm
        with self._cache_lock:
            found = {key: self._seen[key] for key in keys if key in self._seen}
        if new := {key: slot for key, slot in zip(keys, slots, strict=True) if key not in found}:
            states = masked_lm.all_states(list(new.values()))
            for key, own, reading in zip(new, states, masked_lm.read_all(states), strict=True):
                target = self._shortlister.describe(new[key], reading)
                found[key] = _Seen(own, target.lemma, target.pos, target)
                with self._cache_lock:
                    self._seen[key] = _Seen(own, target.lemma, target.pos)
        return [found[key] for key in keys]

    def _answer(self, question: Question, seen: _Seen) -> Suggestions:
        slot, grade, adaptation = question
        preferences = adaptation.preferences(seen.lemma, seen.pos)
        added: dict[str, list[str]] = {}
        for preference in preferences:
            if preference.adds:
                added.setdefault(preference.source, []).append(preference.lemma)
        candidates = arrange(self._score(slot, seen, added), grade, adaptation, preferences)
        return Suggestions(candidates, seen.lemma, seen.pos, slot.span, slot.sentence)

    def _score(self, slot: Slot, seen: _Seen, added: Proposals) -> Scored:
        key = _digest(slot.text, slot.asked, added)
        with self._lock:
            if key not in self._scored:
                # Two texts in one batch may share a sentence, but not its offsets.
                target = (
                    replace(seen.target, slot=slot)
                    if seen.target
                    else self._shortlister.target(slot, seen.states)
                )
                shortlist = self._shortlister.build(target, lambda found: {**added, **found})
                self._scored[key] = self._ranker.score(shortlist)
            return self._scored[key]


def _is_phrase(slot: Slot) -> bool:
    phrase = slot.phrase
    short = len(phrase) <= _LONGEST_SPAN and phrase.count(" ") < _MOST_WORDS
    return short and any("a" <= letter <= "z" for letter in phrase) and phrase.isprintable()


def _digest(*parts: object) -> bytes:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest()
