"""A sentence as the checks read it: plain words, each with its lemma and its place."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ml.text.inflection import lemmas_by_pos
from ml.text.sentences import split_sentences
from ml.text.tokens import clean

_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+|(?<![\w)])[-−](?=\d)|[^\w\s'\"−-]")
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in {
        r"\b(can)(?:'t|not)\b": r"\1 not",
        r"\b(w)on't\b": r"\1ill not",
        r"n't\b": " not",
        r"'ll\b": " will",
        r"(?<=\w)'(?:s|re|ve|d|m)\b": "",
        r"\bno\.(?= ?\d)": "number",
        r"\b(n)o[ -]one\b": r"\1obody",
        r"(?<=\d)(?:st|nd|rd|th)\b": "",
        r"\bper cent\b": "percent",
        r"\b(\d\d?): (\d\d ?[ap]\.?m)\b": r"\1:\2",
        r"\be\.g\.": "for example",
        r"\bi\.e\.": "that is",
        r"\b([ap])\.m\b\.?": r"\1m",
    }.items()
]
FUNCTION_WORDS = frozenset(
    """a about above across after against all also although always am among an and another any are
    as at be because been before being below between both but by can could did do does done during
    each either even ever every few for from had has have having he her here hers herself him
    himself his how however i if in into is it its itself just least less many may me might more
    most much must my neither never no none nor not now of off on once one ones only onto or other
    others our ours out over own per shall she should since so some such than that the their theirs
    them themselves then there therefore these they this those though through throughout thus to too
    toward towards under unless until up upon us very via was we were what when whenever where
    whereas whether which while who whom whose why will with within without would yet you your yours
    yourself""".split()
)
_OPENS_CLAUSE = frozenset(
    "; : , ( ) but if unless because although though while whereas until when so which".split()
)


class Fault(NamedTuple):
    kind: str
    reason: str  # completes "The rewrite ..."


class Word(NamedTuple):
    text: str
    lower: str
    lemma: str
    sentence: int
    clause: int
    place: int  # how many content words come before it

    @property
    def is_content(self) -> bool:
        return _is_content(self.lower)


def _is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and word[0].isalnum()


def lemma_of(word: str) -> str:
    """One lemma whatever the part of speech, so that "the signing" matches "signs"."""
    found = lemmas_by_pos(word)
    if found:
        return found.get("v") or found.get("n") or found.get("a") or word
    return word[:-1] if len(word) > 3 and word.endswith("s") else word


@dataclass(frozen=True)
class Reading:
    text: str
    words: tuple[Word, ...]

    @classmethod
    def of(cls, text: str) -> "Reading":
        text = " ".join(clean(text).split())
        words: list[Word] = []
        clause = place = 0
        for number, span in enumerate(split_sentences(text)):
            sentence = span.of(text)
            for pattern, full in _CONTRACTIONS:
                sentence = pattern.sub(full, sentence)
            clause += 1
            for word in _WORD.findall(sentence):
                lower = word.lower()
                clause += lower in _OPENS_CLAUSE
                words.append(Word(word, lower, lemma_of(lower), number, clause, place))
                place += _is_content(lower)
        return cls(text, tuple(words))

    @cached_property
    def content(self) -> list[Word]:
        return [word for word in self.words if word.is_content]

    @cached_property
    def lemmas(self) -> frozenset[str]:
        return frozenset(word.lemma for word in self.words)

    def quote(self, first: int, last: int) -> str:
        return "“" + " ".join(word.text for word in self.words[first:last]) + "”"
