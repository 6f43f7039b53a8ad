"""Sentences with a difficulty on the CEFR scale, 1 (A1) to 6 (C2)."""

import csv
from pathlib import Path

from ml.datasets.substitution import detokenize


def read_cefr_sp(data: Path, part: str) -> list[tuple[str, float]]:
    """The Wiki-Auto part, with the mean of its two teachers. The SCoRE part is non-commercial."""
    path = data / f"difficulty/cefr-sp/Wiki-Auto/CEFR-SP_Wikiauto_{part}.txt"
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [(detokenize(text), (int(first) + int(second)) / 2) for text, first, second in rows]


def read_medreadme(data: Path, part: str) -> list[tuple[str, float]]:
    path = data / "difficulty/medreadme/readability.csv"
    with path.open(encoding="utf-8", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row["split"] == part]
    return [(row["Sentence"], float(row["Readability"])) for row in rows]
