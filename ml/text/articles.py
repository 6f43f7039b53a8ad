"""A or an, by the sound that a word starts with."""

import re

_SILENT_H = re.compile(r"h(?:onest|onou?r|our|eir)")
_CONSONANT_SOUND = re.compile(r"e[uw]|on(?:e\b|ce\b)|uni(?![mnd])|unanim|u[bfklrst][aeiou]|ukr|u\b")


def indefinite_article(phrase: str) -> str:
    word = phrase.lower()
    if _SILENT_H.match(word) or re.match(r"8|1[18](?!\d)|x\b", word):
        return "an"
    return "an" if word[:1] in set("aeiou") and not _CONSONANT_SOUND.match(word) else "a"
