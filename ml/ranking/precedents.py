"""Features that tell the usual replacement from one that is merely right.

Only learned rankers read them. The shipped ranker trains on CoInCo, whose answers they count.
"""

from collections.abc import Sequence

import numpy as np

from ml.lexicon.replacements import stem
from ml.lexicon.vectors import lemma_vector
from ml.ranking.pairs import Columns, column
from ml.resources import Resources

PRECEDENTS = (
    "rewritten_count", "rewritten_share", "rewritten_near",
    "substituted_count", "substituted_share", "substituted_near",
    "substituted_back", "added", "added_over_dropped",
)  # fmt: skip


def precedent_columns(resources: Resources, lemma: str, others: Sequence[str]) -> Columns:
    table, own = resources.replacements, stem(lemma)
    vector = lemma_vector(resources.synonyms, lemma)
    wordings = [stem(other) for other in others]
    heads = [wording.partition(" ")[0] for wording in wordings]
    columns = []
    for counts, keys in ((table.rewritten, heads), (table.substituted, wordings)):
        here, near = column([counts.count(own, key) for key in keys]), counts.shares_near(vector)
        columns += [here, here / (here.sum() + 1), column([near.get(key, 0) for key in keys])]
    added, dropped = (
        np.log1p(column([counted.get(head, 0) for head in heads]))
        for counted in (table.added, table.dropped)
    )
    columns += [column([table.substituted.share(w, own) for w in wordings]), added, added - dropped]
    return dict(zip(PRECEDENTS, columns, strict=True))
