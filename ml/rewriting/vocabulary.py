"""The words that a served draft may use.

Left free, a small model swaps a word that it does not know for one that merely reads well
("inflammation" becomes "sore throats"). Held to these, it copies that word instead.
"""

from collections.abc import Iterable
from functools import lru_cache

from ml.candidates.plain_language import FIXED, PlainLanguage
from ml.rewriting.meaning.kinship import Kinship
from ml.rewriting.meaning.reading import FUNCTION_WORDS, Reading, lemma_of
from ml.text.inflection import POS_OF_TAG, forms, lemmas_by_pos

# What splitting a sentence, or turning a passive round, calls for.
_GRAMMAR = "people thing way make get need call mean like example include later still".split()


@lru_cache(maxsize=2_000)
def _inflections(lemma: str) -> frozenset[str]:
    known = lemmas_by_pos(lemma)
    tags = ((known[pos], tag) for tag, pos in POS_OF_TAG.items() if pos in known)
    return frozenset([lemma, *(form for base, tag in tags for form in forms(base, tag))])


class Vocabulary:
    def __init__(self, kinship: Kinship, plain_language: PlainLanguage) -> None:
        self._kinship, self._plain_language = kinship, plain_language

    def _listed(self, lemma: str) -> Iterable[str]:
        for section in (*"nvar", FIXED):
            for wording in self._plain_language.replacements(lemma, section):
                yield from wording.split()

    def of(self, sentence: str) -> set[str]:
        """Lower case: its own words, grammar, and what rewrites are known to put in their place."""
        own = {word.lower for word in Reading.of(sentence).words}
        lemmas = set(map(lemma_of, own))
        known = {
            new for old in lemmas for new in (*self._kinship.reworded(old), *self._listed(old))
        }
        inflected = (_inflections(lemma) for lemma in (*lemmas, *known, *_GRAMMAR))
        return own.union(FUNCTION_WORDS, *inflected)
