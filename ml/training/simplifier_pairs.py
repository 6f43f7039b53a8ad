"""The simplifier's training pairs, and the judges that filter and grade them."""

import random
from collections.abc import Callable, Sequence

from ml.datasets.pairs import Pair, read_public, read_recast, read_written
from ml.training.adapters import ON_GPU, load_adapter
from ml.training.encoders import Entailer, Regressor
from ml.training.job import SEED, Job

_LONGEST_WORDS, _LEAST_GAP, _LEAST_ENTAILMENT = 70, 0.1, 0.4
KeepsFacts = Callable[[Sequence[tuple[str, str]]], list[bool]]
Graded = tuple[str, str, float, float]  # source, target, and the grade of each


class Judges:
    def __init__(self, job: Job, keeps_facts: KeepsFacts) -> None:
        self.estimator, self.entailer, self.keeps_facts = Regressor(job), Entailer(job), keeps_facts
        load_adapter(self.estimator, job.models / "estimator.safetensors")
        load_adapter(self.entailer, job.models / "entailment.safetensors")

    def faithful(self, pairs: Sequence[Pair]) -> list[Pair]:
        kept = _passing(pairs, self.keeps_facts)
        scores = self.entailer.both_ways([pair[:2] for pair in kept])
        return [
            pair for pair, score in zip(kept, scores, strict=True) if score >= _LEAST_ENTAILMENT
        ]


def _passing(pairs: Sequence[Pair], keeps_facts: KeepsFacts) -> list[Pair]:
    short = [p for p in pairs if max(len(text.split()) for text in p[:2]) <= _LONGEST_WORDS]
    verdicts = keeps_facts([pair[:2] for pair in short])
    return [pair for pair, is_kept in zip(short, verdicts, strict=True) if is_kept]


def own_pairs(keeps_facts: KeepsFacts, part: slice) -> list[Pair]:
    """A part of the project's pairs in a seeded order, less those that the rules would withhold."""
    pairs = read_written()
    lights, thoroughs = pairs[::4], pairs[1::4]
    pairs += [Pair(a.target, b.target) for a, b in zip(lights, thoroughs, strict=True)]
    return _passing(random.Random(SEED).sample(pairs, len(pairs))[part], keeps_facts)


def recast_pairs(keeps_facts: KeepsFacts, kind: str, most: int) -> list[Pair]:
    return _passing(read_recast(kind)[:most], keeps_facts)


def graded_pairs(job: Job, own: Sequence[Pair], judges: Judges) -> list[Graded]:
    """Pairs that keep their facts and get easier. A CPU has no time for the public ones."""
    pairs = [*own, *judges.faithful([*(read_public(job.data) if ON_GPU else []), *job.pairs])]
    estimated = judges.estimator.grades([text for pair in pairs for text in pair[:2]])
    graded = [
        (pair.source, pair.target, *(pair.grades or (before, after)))
        for pair, before, after in zip(pairs, estimated[::2], estimated[1::2], strict=True)
    ]
    return [row for row in graded if row[2] - row[3] >= _LEAST_GAP]
