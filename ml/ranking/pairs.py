"""What can be said of a pair out of context: the inputs of the two PPDB-style scores."""

import math
from collections.abc import Sequence

import numpy as np

from ml.lexicon.vectors import Floats, lemma_vector
from ml.resources import Resources
from ml.text.readability import count_syllables

Columns = dict[str, Floats]


def column(values: Sequence[float]) -> Floats:
    return np.asarray(values, dtype=np.float32)


def stack(columns: Columns) -> Floats:
    return np.column_stack(list(columns.values())).astype(np.float32)


def cosines(rows: Floats, vector: Floats) -> Floats:
    """NaN where either side has no vector, so that trees can tell unknown from unlike."""
    products = rows @ vector
    return np.where(products == 0, np.float32(math.nan), products)


def _shared_start(one: str, other: str) -> int:
    differences = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _profile(resources: Resources, phrase: str) -> dict[str, float]:
    words = resources.words
    facts = words.facts(words.rarest(phrase))
    return {
        "characters": len(phrase),
        "vowels": sum(map(phrase.count, "aeiou")),
        "syllables": count_syllables(phrase),
        "words": phrase.count(" ") + 1,
        "zipf": words.zipf(phrase),
        "simple_wiki": facts.simple_wiki,
        "simple_wiki_ratio": facts.simple_wiki - facts.full_wiki,
        "age": facts.age,
        "cefr": facts.cefr,
        "rating": facts.rating,
    }


def pair_columns(resources: Resources, phrase: str, others: Sequence[str]) -> Columns:
    own = _profile(resources, phrase)
    profiles = [_profile(resources, other) for other in others]
    columns: Columns = {}
    for name, value in own.items():
        columns[name] = column([profile[name] for profile in profiles])
        columns[f"{name}_change"] = columns[name] - value
    tables = {
        "ppdb": resources.ppdb.vectors,
        "phrase2vec": resources.phrase2vec.vectors,
        "synonym": resources.synonyms,
    }
    for name, vectors in tables.items():
        rows = np.stack([lemma_vector(vectors, other) for other in others])
        columns[f"{name}_cosine"] = cosines(rows, lemma_vector(vectors, phrase))
    parts = set(phrase.split(" "))
    columns["shared_words"] = column([len(parts & set(o.split(" "))) / len(parts) for o in others])
    columns["shared_prefix"] = column([_shared_start(phrase, other) for other in others])
    columns["shared_suffix"] = column([_shared_start(phrase[::-1], o[::-1]) for o in others])
    return columns
