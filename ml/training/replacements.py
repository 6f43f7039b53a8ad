"""How often one word is put in another's place: in aligned sentence pairs, and in CoInCo."""

import gzip
import json
import re
from collections import Counter, defaultdict

from ml.datasets.pairs import read_public, read_written
from ml.datasets.substitution import read_coinco
from ml.lexicon.replacements import REPLACEMENTS, stem
from ml.training import credits
from ml.training.alignment import ROUNDS, Changes, align
from ml.training.job import Card, Job

_DAMPING, _LEAST_COUNT = 3.0, 0.02
_VOTES_PER_COUNT = 3  # about what an item's best substitute gets, so both tables count sentences


def _changes(job: Job) -> Changes:
    found = []
    for pair in (*read_written(), *read_public(job.data)):
        before, after = (set(map(stem, re.findall("[a-z]+", text.lower()))) for text in pair[:2])
        if before - after and after - before:
            found.append((sorted(before - after), sorted(after - before)))
    return found


def _substitutions(job: Job) -> dict[str, dict[str, float]]:
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for sentence in read_coinco(job.data):
        for item in sentence:
            for wording, votes in item.votes.items():
                counts[stem(item.target.lower())][stem(wording)] += votes / _VOTES_PER_COUNT
    return counts


def _pruned(counts: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    return {
        word: {other: round(count, 2) for other, count in found.items() if count > _LEAST_COUNT}
        for word, found in counts.items()
        if word
    }


def train(job: Job) -> Card:
    changes = _changes(job)
    table = {
        "rewritten": _pruned(align(changes, _DAMPING)),
        "substituted": _pruned(_substitutions(job)),
        "dropped": Counter(word for gone, _ in changes for word in gone),
        "added": Counter(word for _, new in changes for word in new),
    }
    packed = json.dumps(table, sort_keys=True, separators=(",", ":")).encode()
    (job.models / REPLACEMENTS).write_bytes(gzip.compress(packed, mtime=0))
    pairs = [credits.OWN_PAIRS, credits.ONESTOP, credits.SIMPA, credits.PLABA, credits.WIKISPLIT]
    return Card(
        "How often each lemma is put in another's place, from word alignments of sentence pairs "
        "and from annotators' substitutes. Learned rankers read it.",
        [*pairs, credits.COINCO],
        {"pairs": len(changes), "rounds": ROUNDS, "damping": _DAMPING},
    )
