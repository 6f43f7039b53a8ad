"""Features of a span in its sentence. No neural model: this runs at every pause in typing."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ml.lexicon.vectors import Floats
from ml.resources import Resources
from ml.text.inflection import lemmas_by_pos
from ml.text.readability import count_syllables
from ml.text.tokens import Token

_CACHED_WORDS = 8_000
_NO_WORD_ZIPF = 8.0  # for punctuation and the sentence's edges


class Query(NamedTuple):
    tokens: Sequence[Token]  # the sentence
    first: int
    last: int  # exclusive


class ComplexityFeatures:
    def __init__(self, resources: Resources, directions: Floats) -> None:
        """`directions` projects a word's two vectors to a few numbers that trees can split on."""
        self._resources = resources
        self._directions = directions
        self._describe = lru_cache(_CACHED_WORDS)(self._describe_word)

    def word_vector(self, word: str) -> Floats:
        resources = self._resources
        lemma = self._lemma(word)
        parts = (resources.phrase2vec.vectors.get(word, lemma), resources.synonyms.get(word, lemma))
        return np.concatenate(parts)

    def _lemma(self, word: str) -> str:
        return max(lemmas_by_pos(word).values(), key=self._resources.words.zipf, default=word)

    def _describe_word(self, word: str) -> Sequence[float]:
        words, wordnet = self._resources.words, self._resources.wordnet
        lemma, lemmas = self._lemma(word), lemmas_by_pos(word)
        facts = words.facts(words.rarest(word))
        described = [
            *facts,
            facts.simple_wiki - facts.full_wiki,
            words.zipf(word),
            words.zipf(lemma),
            len(word),
            len(lemma),
            count_syllables(word),
            word.count("-"),
            word in words,
            *(wordnet.usage(lemmas.get(pos, word), pos) for pos in "nvar"),
            *(self.word_vector(word) @ self._directions).tolist(),
        ]
        return array("f", described)  # an eighth of a list's size, in a cache of thousands

    def matrix(self, queries: Sequence[Query]) -> Floats:
        zipf, listed = self._resources.words.zipf, self._resources.plain_language.forms
        rows = []
        sentence: Sequence[Token] = ()
        for tokens, first, last in queries:
            if tokens is not sentence:  # queries come sentence by sentence
                sentence = tokens
                zipfs = [zipf(t.lower) if t.is_word else _NO_WORD_ZIPF for t in tokens]
                rare_share = sum(value < 4 for value in zipfs) / len(zipfs)
                capital_share = sum(t.text[0].isupper() for t in tokens) / len(tokens)
            inside = zipfs[first:last]
            hardest = tokens[first + inside.index(min(inside))]
            phrase = " ".join(token.lower for token in tokens[first:last])
            rows.append(
                [
                    *self._describe(hardest.lower.removesuffix("'s") or "s"),
                    last - first,
                    len(phrase),
                    phrase in listed,
                    inside[0],
                    inside[-1],
                    sorted(inside)[min(1, len(inside) - 1)],
                    hardest.text[0].isupper() + hardest.text.isupper(),
                    zipfs[first - 1] if first else _NO_WORD_ZIPF,
                    zipfs[last] if last < len(zipfs) else _NO_WORD_ZIPF,
                    first > 0 and tokens[first - 1].text[0].isupper(),
                    last < len(tokens) and tokens[last].text[0].isupper(),
                    first,
                    len(tokens),
                    rare_share,
                    capital_share,
                ]
            )
        return np.array(rows, dtype=np.float32)
