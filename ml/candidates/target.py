"""The slot's grammar: its tag and lemma, from a linear probe on RoBERTa's states."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml.candidates.masked_lm import Reading
from ml.candidates.plain_language import FIXED
from ml.candidates.wordnet import Relation
from ml.lexicon.vectors import Floats
from ml.resources import Resources
from ml.text.inflection import (
    POS_OF_TAG,
    follows_auxiliary,
    forms,
    head_index,
    lemmas_by_pos,
    lemmatize,
)
from ml.text.slot import Slot

TAGS = tuple(POS_OF_TAG)
_FUNCTION_WORD_ZIPF = 4.5
_VOTERS, _VOTE_WEIGHT = 15, 2.0


@dataclass(frozen=True)
class Target:
    slot: Slot
    reading: Reading
    tag: str  # empty for wording that does not inflect, such as "prior to"
    lemma: str
    resources: Resources

    @property
    def pos(self) -> str:
        return POS_OF_TAG.get(self.tag, "")

    @cached_property
    def relations(self) -> dict[str, Relation]:
        return self.resources.wordnet.relations(self.lemma, self.pos)


class Tagger:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        with np.load(resources.folder / "tagger.npz") as stored:
            self._weights, self._bias = stored["weights"], stored["bias"]

    def describe(self, slot: Slot, reading: Reading) -> Target:
        tag = self._tag(slot, reading)
        is_passive_or_perfect = tag == "VBD" and follows_auxiliary(slot.before)
        if is_passive_or_perfect and "VBN" in self.possible_tags(slot.phrase):
            tag = "VBN"
        lemma = lemmatize(slot.phrase, POS_OF_TAG[tag]) if tag else slot.phrase
        return Target(slot, reading, tag, lemma, self._resources)

    def possible_tags(self, phrase: str) -> list[str]:
        """The tags under which some dictionary word is spelt this way."""
        words, wordnet = phrase.split(" "), self._resources.wordnet
        tags = []
        for tag, pos in POS_OF_TAG.items():
            head = words[head_index(words, pos)]
            lemma = lemmatize(head, pos)
            if (pos in lemmas_by_pos(head) or wordnet.has(lemma, pos)) and head in forms(
                lemma, tag
            ):
                tags.append(tag)
        return tags

    def _scores(self, state: Floats) -> dict[str, float]:
        return dict(zip(TAGS, (self._weights @ state + self._bias).tolist(), strict=True))

    def _best_tag(self, state: Floats, among: Sequence[str]) -> str:
        return max(among, key=self._scores(state).__getitem__)

    def _word_tag(self, slot: Slot, reading: Reading, among: Sequence[str]) -> str:
        """The words that would fit the slot vote too, which settles most noun-or-verb cases."""
        if len({POS_OF_TAG[tag] for tag in among}) == 1:
            return self._best_tag(reading.first_word, among)
        wordnet, votes = self._resources.wordnet, np.full(4, 1e-9)
        for words in reading.best_words:
            for place, word in enumerate(w for w in words[:_VOTERS] if w != slot.phrase):
                usage = np.array([wordnet.usage(lemmatize(word, pos), pos) for pos in "nvar"])
                votes += usage / max(usage.sum(), 1) / (2 + place)
        support = dict(zip("nvar", _VOTE_WEIGHT * np.log(votes / votes.sum() + 0.05), strict=True))
        scores = self._scores(reading.first_word)
        return max(among, key=lambda tag: scores[tag] + support[POS_OF_TAG[tag]])

    def _tag(self, slot: Slot, reading: Reading) -> str:
        phrase, resources = slot.phrase, self._resources
        if resources.plain_language.replacements(phrase, FIXED):
            return ""
        tags = self.possible_tags(phrase)
        if " " not in phrase:
            if not tags and resources.words.zipf(phrase) > _FUNCTION_WORD_ZIPF:
                return ""
            return self._word_tag(slot, reading, tags or TAGS)
        if listed := resources.plain_language.phrases.get(phrase):
            tags = [tag for tag in tags if POS_OF_TAG[tag] == listed[1]] or tags
        verbs = [tag for tag in tags if POS_OF_TAG[tag] == "v"]
        others = [tag for tag in tags if tag not in verbs]
        if verbs and (not others or self._best_tag(reading.first_word, TAGS)[0] == "V"):
            return self._best_tag(reading.first_word, verbs)
        return self._best_tag(reading.last_word, others) if others else ""
