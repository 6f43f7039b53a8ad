"""Bounds the parts in a body. Each costs hundreds of bytes once read, however short it is."""

import re

from app.errors import TooLarge

MOST_VALUES, MOST_LINES = 500_000, 100_000
_JSON_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)


def _values(json: bytes) -> int:
    return sum(map(json.count, (b",", b"[", b"{")))


def check_json(json: bytes) -> None:
    if _values(json) <= MOST_VALUES:
        return
    # Commas in the text do not count. Each string is a value or a key, which bounds this pass.
    outside, strings = _JSON_STRING.subn(b"", json, count=2 * MOST_VALUES)
    if strings == 2 * MOST_VALUES or _values(outside) > MOST_VALUES:
        raise TooLarge(f"The request has over {MOST_VALUES:,} JSON values. Send it in parts.")


def check_lines(content: bytes) -> None:
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_LINES:
        raise TooLarge(f"The file has over {MOST_LINES:,} lines. Split it.")
