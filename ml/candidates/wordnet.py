"""WordNet synonyms and relations, from the index that `plainer train wordnet` builds."""

import gzip
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Synset(NamedTuple):
    lemmas: list[str]
    hypernyms: list[int]
    similar: list[int]
    opposites: list[int]
    about: list[int]  # for "renal", the kidney
    topic: int
    offensive: int


@dataclass
class Relation:
    """How a word relates to a target. Each weight sums the shares of the target's senses."""

    synonym: float = 0.0
    similar: float = 0.0
    broader: float = 0.0
    narrower: float = 0.0
    sibling: float = 0.0  # "cat" to "dog": close in every vector space, and a different thing
    own_share: float = 0.0  # how usual the linked sense is for the word itself


class WordNet:
    def __init__(self, path: Path) -> None:
        index = json.loads(gzip.decompress(path.read_bytes()))
        self.synsets = [Synset(*record) for record in index["synsets"]]
        self._senses: dict[str, list[list[int]]] = index["senses"]
        self._antonyms: dict[str, list[str]] = index["antonyms"]
        self._hyponyms: dict[int, list[int]] = defaultdict(list)
        for number, synset in enumerate(self.synsets):
            for parent in synset.hypernyms:
                self._hyponyms[parent].append(number)

    def has(self, lemma: str, pos: str = "nvar") -> bool:
        return any(f"{lemma}|{p}" in self._senses for p in pos)

    def senses(self, lemma: str, pos: str) -> dict[int, float]:
        """Each sense's share of the word's uses, smoothed towards the earlier senses."""
        found = self._senses.get(f"{lemma}|{pos}", [])
        weights = {synset: count + 1 / (1 + order) for order, (synset, count) in enumerate(found)}
        total = sum(weights.values())
        return {synset: weight / total for synset, weight in weights.items()}

    def usage(self, lemma: str, pos: str) -> int:
        """How often the word has this part of speech: tagged uses plus senses."""
        return sum(count + 1 for _, count in self._senses.get(f"{lemma}|{pos}", []))

    def topic(self, lemma: str, pos: str) -> int | None:
        """The lexicographer's file of the first sense, such as animals or acts."""
        found = self._senses.get(f"{lemma}|{pos}")
        return self.synsets[found[0][0]].topic if found else None

    def relations(self, lemma: str, pos: str) -> dict[str, Relation]:
        related: dict[str, Relation] = defaultdict(Relation)
        for number, share in self.senses(lemma, pos).items():
            synset = self.synsets[number]
            siblings = [s for parent in synset.hypernyms for s in self._hyponyms[parent]]
            groups = {
                "synonym": [number],
                "similar": synset.similar,
                "broader": synset.hypernyms,
                "narrower": self._hyponyms.get(number, []),
                "sibling": [s for s in siblings if s != number],
            }
            for kind, members in groups.items():
                for word, member in {w: m for m in members for w in self.synsets[m].lemmas}.items():
                    relation = related[word]
                    setattr(relation, kind, getattr(relation, kind) + share)
                    if kind in ("synonym", "similar", "broader"):
                        own = self.senses(word, pos).get(member, 0.0)
                        relation.own_share = max(relation.own_share, own)
        related.pop(lemma, None)
        return dict(related)

    def opposites(self, lemma: str, pos: str) -> set[str]:
        """Antonyms, with their synonyms and, for adjectives, the whole opposite cluster."""
        words = set(self._antonyms.get(lemma, []))
        own: set[str] = set()
        for number in self.senses(lemma, pos):
            synset = self.synsets[number]
            own.update(synset.lemmas)
            heads = [number] if synset.opposites or pos != "a" else synset.similar
            for opposite in (o for head in heads for o in self.synsets[head].opposites):
                cluster = [opposite, *(self.synsets[opposite].similar if pos == "a" else [])]
                words.update(word for member in cluster for word in self.synsets[member].lemmas)
        return words - own

    def is_offensive(self, lemma: str) -> bool:
        """True when the word's main sense is marked as a slur or an obscenity."""
        main = max("nvar", key=lambda pos: self.usage(lemma, pos))
        senses = self.senses(lemma, main)
        return sum(share for n, share in senses.items() if self.synsets[n].offensive) > 0.5
