"""Corpus SARI (Xu et al. 2016) as EASSE computes it: counts are summed before they are divided."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

_ORDERS = 4
_tokenize = Tokenizer13a()
_Grams = Counter[tuple[str, ...]]


class Sari(NamedTuple):
    sari: float
    add: float
    keep: float
    delete: float


def _grams(text: str, order: int, weight: int = 1) -> _Grams:
    words = _tokenize(text.lower()).split()
    return Counter([*zip(*(words[n:] for n in range(order)), strict=False)] * weight)


def _counts(source: str, output: str, references: Sequence[str], order: int) -> list[list[int]]:
    """For adding, keeping and deleting: what both did, what the output did, what references did."""
    before, after = (_grams(text, order, len(references)) for text in (source, output))
    wanted: _Grams = sum((_grams(reference, order) for reference in references), Counter())
    operations = [
        (Counter(after.keys() - before), Counter(wanted.keys() - before)),
        (before & after, before & wanted),
        (before - after, before - wanted),
    ]
    return [[(done & right).total(), done.total(), right.total()] for done, right in operations]


def corpus_sari(
    sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]
) -> Sari:
    items = list(zip(sources, outputs, references, strict=True))
    counts = np.array(
        [[_counts(*item, order) for order in range(1, _ORDERS + 1)] for item in items]
    ).sum(0)  # (order, operation, 3)
    f1 = 200 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)
    return Sari(float(f1.mean()), *f1.mean(0).tolist())
