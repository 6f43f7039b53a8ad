"""Users' text files, in whichever encoding they were saved."""

import codecs
from typing import NamedTuple

from charset_normalizer import from_bytes

from ml.errors import InvalidInput

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Decoded(NamedTuple):
    text: str
    encoding: str
    bom: bytes


def decode(content: bytes) -> Decoded:
    bom, encoding = next(((b, e) for b, e in _BOMS if content.startswith(b)), (b"", ""))
    if not encoding and b"\0" in content:
        guess = from_bytes(content[:10_000], cp_isolation=["utf_16_le", "utf_16_be"]).best()
        encoding = guess.encoding if guess else "utf-8"
    # For English text, a guess among the old code pages is worse than the usual one.
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = content[len(bom) :].decode(attempt)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return Decoded(text, attempt, bom)
    raise InvalidInput("This is not a text file, or it is cut off. Save it again as UTF-8 text.")
