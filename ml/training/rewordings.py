"""Which plain words stand for which hard ones, from word alignments of the project's own pairs."""

import gzip
import json

from ml.datasets.pairs import read_written
from ml.rewriting.meaning.kinship import REWORDINGS, sense_token
from ml.rewriting.meaning.markers import Markers
from ml.rewriting.meaning.reading import Reading
from ml.training import credits
from ml.training.alignment import ROUNDS, Changes, align
from ml.training.job import Card, Job

_LEAST_COUNT, _LEAST_SHARE = 0.6, 0.03


def _terms(text: str) -> set[str]:
    reading = Reading.of(text)
    senses = {sense_token(name) for name, found in Markers(reading).stated.items() if found}
    return senses | {word.lemma for word in reading.content if word.lower.isalpha()}


def _changes() -> Changes:
    """For each pair, the lemmas and senses that went and those that came."""
    found = []
    for pair in read_written():
        before, after = _terms(pair.source), _terms(pair.target)
        found.append((sorted(before - after), sorted(after - before)))
    return found


def train(job: Job) -> Card:
    table = {}
    for hard, counts in sorted(align(_changes()).items()):
        least = max(_LEAST_COUNT, _LEAST_SHARE * sum(counts.values()))
        if hard and (plainer := sorted(word for word, count in counts.items() if count >= least)):
            table[hard] = plainer
    (job.models / REWORDINGS).write_bytes(gzip.compress(json.dumps(table).encode(), mtime=0))
    return Card(
        "The words that rewrites put in each word's place. The meaning checks count them as equal.",
        [credits.OWN_PAIRS],
        {"rounds": ROUNDS, "words": len(table), "links": sum(map(len, table.values()))},
    )
