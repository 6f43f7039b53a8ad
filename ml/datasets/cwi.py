"""CWI 2018: spans that twenty readers marked as hard, or did not."""

import re
from pathlib import Path
from typing import NamedTuple

GENRES = ("News", "WikiNews", "Wikipedia")
_WIKINEWS_TAG = re.compile(r"#\d+-\d+ ")


class MarkedSpan(NamedTuple):
    text: str
    start: int
    end: int
    share: float  # of the readers who marked it


def read_cwi(data: Path, genre: str, part: str) -> list[MarkedSpan]:
    """`part` is Train, Dev or Test. WikiNews's tags are cut off, and the offsets moved."""
    spans = []
    for line in (data / f"complexity/cwi2018/{genre}_{part}.tsv").read_text("utf-8").split("\n"):
        if line.strip():
            _, text, start, end, *_, share = line.split("\t")
            cut = tag.end() if (tag := _WIKINEWS_TAG.match(text)) else 0
            if int(start) >= cut:
                spans.append(MarkedSpan(text[cut:], int(start) - cut, int(end) - cut, float(share)))
    return spans
