"""Tokens with offsets into the untouched text, and the clean form that models read."""

import re
import unicodedata
from typing import NamedTuple

# Soft hyphen, zero-width characters and the BOM: pasted text has them inside words.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
# Stands in for each character of code or markup, so that offsets hold. It is no token.
FILLER = "\ufffc"
_COMBINING = "\u0300-\u036f"
_WORD_PART = rf"[^\W_]+(?:[{INVISIBLE}{_COMBINING}]+[^\W_]+)*[{_COMBINING}]*"
_TOKEN = re.compile(
    rf"\d+(?:[.,:]\d+)+|{_WORD_PART}(?:[-\u2010\u2011'’]{_WORD_PART})*|[^\s{INVISIBLE}{FILLER}]"
)
_PLAIN = str.maketrans(
    dict.fromkeys(INVISIBLE, "")
    | {"’": "'", "‘": "'", "“": '"', "”": '"', "\u2010": "-", "\u2011": "-"}
)


class Token(NamedTuple):
    start: int
    end: int
    text: str  # cleaned, so its length may differ from end - start
    lower: str

    @property
    def is_word(self) -> bool:
        return self.text[0].isalpha()


def clean(text: str) -> str:
    """Undo ligatures, invisible characters and typographic quotes."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text.translate(_PLAIN))


def canonical(text: str) -> str:
    """The dictionary form of a word or phrase: clean, lower case, single spaces."""
    return " ".join(clean(text).lower().split())


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        cleaned = clean(match.group()).strip() or match.group()
        tokens.append(Token(*match.span(), cleaned, cleaned.lower()))
    return tokens


def token_texts(text: str) -> list[str]:
    """The tokens alone, for callers that need no offsets."""
    return _TOKEN.findall(clean(text))
