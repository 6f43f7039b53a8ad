"""Real sentences with one fact changed or dropped, by seeded rules."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

_Change = tuple[str, str | Callable[[re.Match[str]], str]]
_MONTH = "(?:January|February|March|April|June|July|August|September|October|November|December)"
_NAME = rf"(?<=[a-z,] )(?!{_MONTH})[A-Z][a-z]{{3,}}"
_LINK = r"(?:https?://|www\.|\b\w+@)\S*\w"


def _swaps(pairs: str) -> list[_Change]:
    """ "may>must" changes a word, and "nearly>" drops it."""
    split = (pair.strip().split(">") for pair in pairs.split(","))
    return [(rf"(?<= ){old} ", f"{new} ".lstrip()) for old, new in split]


_CHANGES: dict[str, list[_Change]] = {
    "number": [
        (r"\b\d+\b", lambda number: str(int(number[0]) + 2)),
        (r"\b\d+\b", r"\g<0>0"),
        (r"(?<= )\d+ (?=[a-z])", ""),
        *_swaps("two>three, three>five, twice>once"),
    ],
    "unit": [
        (rf"(?<=\d ){old}\b", new)
        for old, new in (
            pair.split(">")
            for pair in "mg>g days>weeks weeks>days hours>days years>months months>years km>miles "
            "minutes>hours million>billion".split()
        )
    ],
    "date": [
        (_MONTH, lambda month: "March" if month[0] == "June" else "June"),
        (r" in (?:1\d|20)\d\d\b", ""),
    ],
    "name": [(_NAME, "Norton"), (rf"\b(?:in|of|by|from) {_NAME}(?: [A-Z]\w+)* ?", "")],
    "link": [(_LINK, r"\g<0>s"), (_LINK, "the page")],
    "negation": [
        *_swaps("not>, never>always, no>a, without>with, cannot>can"),
        (r"(?<= )(is|are|was|will) (?!not)", r"\1 not "),
        (r"(?<= )not (.*?, .*?\b(?:is|are|was|can|will)) ", r"\1 not "),
    ],
    "modality": _swaps("may>must, may>will, must>may, must>should, should>must, should>, can>must"),
    "condition": [
        *_swaps("unless>if, if>unless, if>because, except>including, only>"),
        (r"^If [^,]+, (\w)", lambda rest: rest[1].upper()),
        (r",? (?:if|unless|except) [^,.;]+", ""),
    ],
    "hedge": _swaps(
        "nearly>, almost>, usually>always, usually>, often>always, often>, sometimes>, probably>, "
        "approximately>, generally>, rarely>often"
    ),
    "quantifier": _swaps("some>all, all>some, most of>all of, many>all, many>few, few>many"),
    "comparison": _swaps(
        "less than>more than, more than>less than, more than>, at least>at most, at least>, "
        "higher>lower, lower>higher, increased>decreased, within>after"
    ),
    "order": [
        *_swaps("before>after, after>before, prior to>after, until>after"),
        (r" (?:before|after) [^,.;]+", ""),
    ],
    "and/or": _swaps("or>and, and>or"),
    "invented": [
        (r"\.$", f"{added}.")
        for added in (" at no cost", " because of the weather", ", which is dangerous", " by law")
    ],
}
KINDS = tuple(_CHANGES)


class Corruption(NamedTuple):
    kind: str
    source: str
    draft: str


def corrupt(sentences: Sequence[str], each: int, seed: int) -> Iterator[Corruption]:
    """Up to `each` of every kind, spread evenly over the kind's rules."""
    chance = random.Random(seed)
    for kind, changes in _CHANGES.items():
        by_rule = [
            [
                Corruption(kind, sentence, re.sub(pattern, new, sentence, count=1))
                for sentence in chance.sample(sentences, len(sentences))
                if re.search(pattern, sentence)
            ]
            for pattern, new in changes
        ]
        yield from [found[n] for n in range(each) for found in by_rule if n < len(found)][:each]
