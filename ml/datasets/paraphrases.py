"""Word and phrase pairs: PPDB, its human labels, and TWSI."""

import csv
from collections.abc import Iterator
from pathlib import Path

Pair = tuple[str, str]


def _rows(path: Path, separator: str | None = None) -> Iterator[list[str]]:
    for line in path.read_text("utf-8", errors="replace").lower().splitlines():
        yield line.strip().split(separator)


def read_ppdb_pairs(data: Path) -> list[Pair]:
    """Unscored pairs. One that several lists hold is repeated, which weights it."""
    folder = data / "paraphrase"
    names = (
        "ppdb1/ppdb-xl.txt",
        "ppdb1/ppdb-1.0-xxxl-lexical.extended.synonyms.uniquepairs",
        "ppdb2-derived/ppdb_synonyms.txt",
    )
    return [(row[0], other) for name in names for row in _rows(folder / name) for other in row[1:]]


def read_ppdb_antonyms(data: Path) -> list[Pair]:
    rows = _rows(data / "paraphrase/ppdb2-derived/ppdb_antonyms.txt")
    return [(row[0], row[1]) for row in rows if len(row) == 2]


def read_paraphrase_ratings(data: Path) -> list[tuple[str, str, float]]:
    """Pairs with their mean rating, from 1 (unrelated) to 5 (the same meaning)."""
    files = sorted((data / "paraphrase/ppdb2-human-labels").glob("*-sample.tsv"))
    rows = (row for path in files for row in _rows(path, "\t"))
    return [(row[2], row[3], float(row[0])) for row in rows if len(row) >= 4]


def read_simpler_pairs(data: Path, part: str) -> list[Pair]:
    """(harder, simpler) pairs of the `training` or `evaluation` part. Ties are left out."""
    pairs = []
    path = data / f"paraphrase/simpleppdb-human-labels/{part}-pairs.csv"
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            simpler = row["gold"].removeprefix("turkers=").strip('"')
            if simpler in (row["x"], row["y"]):
                pairs.append((row["y"] if simpler == row["x"] else row["x"], simpler))
    return pairs


def read_twsi(data: Path) -> Iterator[tuple[str, str, int]]:
    """(noun, substitute, votes)."""
    for row in _rows(data / "paraphrase/twsi/Inventory-TWSI-2.csv", "\t"):
        for entry in row[-1].split(", "):
            substitute, _, votes = entry.rpartition(":")
            if votes.isdigit():
                yield row[0], substitute, int(votes)
