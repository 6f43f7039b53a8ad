"""Tell English from other languages, by which one finds the words more usual."""

from collections.abc import Sequence
from functools import cache

import wordfreq

# Other scripts are told by their letters.
_LATIN_SCRIPT = "ca cs da de es fi fil fr hu id it lt lv nb nl pl pt ro sh sk sl sv tr vi".split()
_RAREST_ZIPF = 4.0  # of the other languages' words that are kept
_UNKNOWN_ZIPF = 2.0
_SURELY_ENGLISH_ZIPF = 5.0
_MARGIN_ZIPF = 2.5
_LAST_LATIN_LETTER = "\u024f"


@cache
def zipf_table(language: str, wordlist: str = "best", rarest: float = 0.0) -> dict[str, float]:
    """Each word's log10 frequency per billion words."""
    buckets = wordfreq.read_cBpack(wordfreq.available_languages(wordlist)[language])
    kept = buckets[: round((9 - rarest) * 100)]
    return {word: 9 - band / 100 for band, words in enumerate(kept) for word in words}


@cache
def other_languages() -> list[dict[str, float]]:
    return [zipf_table(language, "small", _RAREST_ZIPF) for language in _LATIN_SCRIPT]


def without_names(written: Sequence[str]) -> list[str]:
    """In lower case. Names say little about the language around them."""
    return [word.lower() for place, word in enumerate(written) if not (place and word.istitle())]


def is_foreign(words: Sequence[str]) -> bool:
    """`words` are lower case. A few words with no clear sign count as English."""
    if not words:
        return False
    if (
        sum(
            (word[0] > _LAST_LATIN_LETTER and word[0] < "\u1e00") or word[0] > "\u2e80"
            for word in words
        )
        > len(words) / 2
    ):
        return True
    english = zipf_table("en")
    own = [max(english.get(word.partition("-")[0], 0.0), _UNKNOWN_ZIPF) for word in words]
    if sum(own) > _SURELY_ENGLISH_ZIPF * len(words) + _MARGIN_ZIPF:
        return False
    if len(words) >= 4 and own.count(_UNKNOWN_ZIPF) > 0.6 * len(words):
        return True
    # A word missing from a short list may still be just below its floor.
    floors = [min(zipf, _RAREST_ZIPF - 1) for zipf in own]
    best = max(sum(map(table.get, words, floors)) for table in other_languages())
    return best > sum(own) + _MARGIN_ZIPF
