"""Features from the wordbook: whether it lists a candidate, how high, and in which sense."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ml.candidates.pool import Candidate
from ml.candidates.target import Target
from ml.candidates.wordbook import Listing
from ml.lexicon.vectors import Floats
from ml.ranking.pairs import Columns, column

_UNLISTED = 20


def _depth(listing: Listing | None) -> int:
    return _UNLISTED if listing is None else listing.place + 3 * listing.sense


def _sense_fit(found: Sequence[Listing | None], merits: Floats) -> Floats:
    """How far the best word of each candidate's sense is behind that of the best sense."""
    senses = np.array([-1 if listing is None else listing.sense for listing in found])
    best = {sense: merits[senses == sense].max() for sense in set(senses) - {-1}}
    return column([best.get(sense, math.nan) for sense in senses]) - max(best.values(), default=0)


def listing_columns(target: Target, candidates: Sequence[Candidate], known: Columns) -> Columns:
    wordbook, pos = target.resources.wordbook, target.pos
    listed = wordbook.wordings(target.lemma, pos)
    # A participle may be listed as an adjective, and the tagger may have the wrong part of speech.
    as_written = {
        wording: listing
        for other in "rvna"
        for wording, listing in wordbook.wordings(target.slot.phrase, other).items()
    }
    second_hand: Counter[str] = Counter(
        further for wording in listed for further in wordbook.wordings(wording, pos)
    )
    found = [listed.get(c.lemma) or as_written.get(c.form) for c in candidates]
    theirs = [wordbook.wordings(c.lemma, pos) for c in candidates]
    depths, sense_fit = column(list(map(_depth, found))), _sense_fit(found, known["both"])
    return {
        "wordbook_depth": depths,
        "wordbook_behind_best": depths - depths.min(),
        "wordbook_place": column([f.place if f else _UNLISTED for f in found]),
        "wordbook_fits_anywhere": column([bool(f and f.fits_anywhere) for f in found]),
        "wordbook_sense_fit": sense_fit,
        "wordbook_merit": known["both"] - known["both"].max() - 2 * np.log1p(depths) ** 2,
        "wordbook_back": column([_depth(own.get(target.lemma)) for own in theirs]),
        "wordbook_shared": column([len(own.keys() & listed.keys()) for own in theirs]),
        "wordbook_second_hand": column([second_hand[c.lemma] for c in candidates]),
        "wordbook_uses": column([wordbook.uses[c.lemma] for c in candidates]),
        "target_wordbook_count": column([len(listed)] * len(candidates)),
    }
