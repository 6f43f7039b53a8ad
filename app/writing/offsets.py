"""Between code points, which the engine counts, and UTF-16 units, which browsers count."""

import re
from bisect import bisect_left
from typing import Literal

from ml.errors import InvalidSpan

Unit = Literal["codepoints", "utf16"]
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Offsets:
    def __init__(self, text: str, unit: Unit) -> None:
        self._wide = [m.start() for m in _TWO_UNITS.finditer(text)] if unit == "utf16" else []

    def outward(self, index: int) -> int:
        return index + bisect_left(self._wide, index)

    def inward(self, offset: int) -> int:
        wide = self._wide
        index = offset - bisect_left(range(len(wide)), offset, key=lambda n: wide[n] + n)
        if self.outward(index) != offset:
            raise InvalidSpan(f"Offset {offset} is in the middle of a character. Move it by one.")
        return index
