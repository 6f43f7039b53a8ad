"""Flesch-Kincaid (Kincaid et al. 1975) and SMOG (McLaughlin 1969)."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

FEWEST_WORDS_FOR_FLESCH_KINCAID = 100
FEWEST_SENTENCES_FOR_SMOG = 30

_VOWEL_GROUP = re.compile(r"[aeiouy]+")
_SILENT = re.compile(
    r"[aeiouy][^aeiouy]*(?:(?<![^aeiouylr]l)(?<=[^aeiouy])e|(?<=[^aeiouytd])(?<![^aeiouylr]l)ed"
    r"|(?<=[^aeiouysxzcgh])(?<![^aeiouylr]l)es)$"
    r"|[aeiou][^aeiouy]{1,2}e(?=(?:ly|ments?|ful|less|ness|ty)$)(?<!le)|[aeiou]le(?=ly$)|[gq]ues?$"
)
_SPLIT = re.compile(
    r"[^ctsg]ia|[ct]iat|[^ctsgxnlh]io|iu|[^gq]u[ao]|eo(?!p|us$)|[aeiouy]ing$|[^aeiou]ie(?:r|st)$"
    r"|iet|scien|[^ct]ien[ct]|[aeiou][^aeiou]+eas?$|creat(?!u)|^rea(?:ct|li)|ism$|thm$|[aeo]y[aeo](?![sd]$|$)"
    r"|[dsc]n't$"
)


@dataclass(frozen=True)
class Readability:
    words: int
    sentences: int
    syllables: int
    polysyllables: int  # words of three syllables or more
    flesch_kincaid: float | None
    smog: float | None


@lru_cache(maxsize=8_000)
def count_syllables(text: str) -> int:
    """An estimate from spelling, for a lower-case word or phrase."""
    total = 0
    for word in re.split("[- ]", text[:200]):
        groups = len(_VOWEL_GROUP.findall(word))
        total += max(1, groups - bool(_SILENT.search(word)) + len(_SPLIT.findall(word)))
    return total


def measure(sentences: Sequence[Sequence[str]]) -> Readability:
    """`sentences` holds each sentence's lower-case words."""
    counts = [count_syllables(word) for words in sentences for word in words]
    words, total = len(counts), sum(1 for sentence in sentences if sentence)
    return from_counts(words, total, sum(counts), sum(count >= 3 for count in counts))


def from_counts(words: int, sentences: int, syllables: int, polysyllables: int) -> Readability:
    if not words or not sentences:
        return Readability(0, 0, 0, 0, None, None)
    flesch_kincaid = max(0.39 * words / sentences + 11.8 * syllables / words - 15.59, 0)
    smog = 1.043 * math.sqrt(polysyllables * 30 / sentences) + 3.1291
    return Readability(
        words, sentences, syllables, polysyllables, round(flesch_kincaid, 1), round(smog, 1)
    )
