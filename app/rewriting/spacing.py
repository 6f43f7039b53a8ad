"""The models write single spaces. This puts back line breaks, tabs and no-break spaces."""

import re
from difflib import SequenceMatcher
from itertools import accumulate, chain, zip_longest

from ml.text.protected import find_code
from ml.text.sentences import LIST_MARKER
from ml.text.spans import SpanSet

_GAP = re.compile(r"(\s+)")
_LAYOUT = re.compile(r"[\t\r\n]")


def spaced_like(source: str, draft: str) -> str:
    """So that a hard-wrapped paragraph stays wrapped, and "5 mg" stays on one line."""
    old, new = _GAP.split(source), _GAP.split(draft)
    old_gaps, words, gaps = old[1::2], new[::2], new[1::2]
    if draft == source or set(old_gaps) <= {" "}:
        return draft
    code, gap_starts = (
        SpanSet(find_code(draft, markdown=False)),
        list(accumulate(map(len, new)))[::2],
    )
    for tag, i, j, k, m in SequenceMatcher(None, old[::2], words, autojunk=False).get_opcodes():
        for word in range(i, min(j, len(old_gaps))):  # each has its gap after it
            gap, place = old_gaps[word], m - 1 if word == j - 1 else min(k + word - i, m - 1)
            if not 0 <= place < len(gaps) or gaps[place] != " ":
                continue
            is_unmoved = tag == "equal" and word < j - 1
            is_safe = not code.overlaps(gap_starts[place], gap_starts[place] + 1)
            if is_unmoved or (
                _LAYOUT.search(gap) and is_safe and _may_start_line(words[place + 1])
            ):
                gaps[place] = gap
    return "".join(chain.from_iterable(zip_longest(words, gaps, fillvalue="")))


def _may_start_line(word: str) -> bool:
    """Not one that Markdown would read as a bullet or a heading."""
    return word[:1].isalnum() and not LIST_MARKER.match(f"{word} ")
