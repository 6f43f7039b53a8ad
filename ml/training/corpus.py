"""The tokenised corpus and its counts, which several recipes share."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ml.datasets.corpus import read_sentences
from ml.training.job import Job

WIKIS = ("simplewiki", "enwiki")


def tokenised(job: Job, wiki: str) -> Path:
    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8") as out:
            out.writelines(" ".join(tokens) + "\n" for tokens in read_sentences(job.data, wiki))

    return job.stage(f"{wiki}.tokens", write)


def lines(job: Job) -> Iterator[str]:
    for wiki in WIKIS:
        with tokenised(job, wiki).open(encoding="utf-8") as file:
            yield from file


def word_counts(job: Job, wiki: str) -> Counter[str]:
    """Counts with capitals kept, leaving out each sentence's first word."""

    def count() -> dict[str, int]:
        counts: Counter[str] = Counter()
        with tokenised(job, wiki).open(encoding="utf-8") as file:
            for line in file:
                counts.update(line.split()[1:])
        return {word: n for word, n in counts.items() if n > 1}

    return Counter(job.json_stage(f"{wiki}.counts.json", count))
