"""Everyday wordings for most English words, by sense, the likeliest first. It is model-written."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

WORDBOOK = "wordbook.txt"


class Listing(NamedTuple):
    sense: int
    place: int  # within the sense
    fits_anywhere: bool


class Wordbook:
    def __init__(self, path: Path) -> None:
        # Lines are parsed when they are asked for, which saves a start its time and memory.
        lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
        self._lines = dict(line.split(": ") for line in lines)
        self.uses = Counter(
            ", ".join(self._lines.values()).replace(";", ",").replace("*", "").split(", ")
        )

    def wordings(self, lemma: str, pos: str) -> dict[str, Listing]:
        line = self._lines.get(f"{lemma}|{pos}")
        return {
            wording.removesuffix("*"): Listing(sense, place, wording.endswith("*"))
            for sense, listed in enumerate(line.split("; ") if line else ())
            for place, wording in enumerate(listed.split(", "))
        }
