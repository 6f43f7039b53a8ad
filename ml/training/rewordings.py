"""Which plain words stand for which hard ones, from word alignments of the project's own pairs."""

import gzip
import json
from collections import Counter, defaultdict

from ml.datasets.pairs import read_written
from ml.rewriting.meaning.kinship import REWORDINGS, sense_token
from ml.rewriting.meaning.markers import Markers
from ml.rewriting.meaning.reading import Reading
from ml.training import credits
from ml.training.job import Card, Job

_ROUNDS = 6
_LEAST_COUNT, _LEAST_SHARE = 0.6, 0.03
_NOTHING = ""  # what a word with no counterpart aligns to
_Changes = list[tuple[list[str], list[str]]]


def _terms(text: str) -> set[str]:
    reading = Reading.of(text)
    senses = {sense_token(name) for name, found in Markers(reading).stated.items() if found}
    return senses | {word.lemma for word in reading.content if word.lower.isalpha()}


def _changes() -> _Changes:
    """For each pair, the lemmas and senses that went and those that came."""
    found = []
    for pair in read_written():
        before, after = _terms(pair.source), _terms(pair.target)
        found.append((sorted(before - after), sorted(after - before)))
    return found


def _align(changes: _Changes) -> dict[str, Counter[str]]:
    """IBM Model 1 (Brown et al. 1993): how often each word is expected to become each other."""
    chance: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    counts: dict[str, Counter[str]] = {}
    for _ in range(_ROUNDS):
        counts = defaultdict(Counter)
        for gone, new in changes:
            for plain in new:
                total = sum(chance[hard, plain] for hard in (_NOTHING, *gone))
                for hard in (_NOTHING, *gone):
                    counts[hard][plain] += chance[hard, plain] / total  # type: ignore[assignment]
        for hard, found in counts.items():
            total = sum(found.values())
            chance.update({(hard, plain): count / total for plain, count in found.items()})
    return counts


def train(job: Job) -> Card:
    table = {}
    for hard, counts in sorted(_align(_changes()).items()):
        least = max(_LEAST_COUNT, _LEAST_SHARE * sum(counts.values()))
        if hard and (plainer := sorted(word for word, count in counts.items() if count >= least)):
            table[hard] = plainer
    (job.models / REWORDINGS).write_bytes(gzip.compress(json.dumps(table).encode(), mtime=0))
    return Card(
        "The words that rewrites put in each word's place. The meaning checks count them as equal.",
        [credits.OWN_PAIRS],
        {"rounds": _ROUNDS, "words": len(table), "links": sum(map(len, table.values()))},
    )
