"""Ratings of how hard single words are."""

import csv
from pathlib import Path

_CEFR = {"A1": 1.0, "A2": 2.0, "B1": 3.0, "B2": 4.0, "C1": 5.0, "C2": 6.0}


def _records(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def read_age_of_acquisition(data: Path) -> dict[str, float]:
    rows = _records(data / "wordlists/aoa/AoA_51715_words.csv")
    return {r["Word"]: float(r["AoA_Kup_lem"]) for r in rows if r["AoA_Kup_lem"][:1].isdigit()}


def read_cefr_levels(data: Path) -> dict[str, float]:
    """Each word's lowest level over its parts of speech, from 1 (A1) to 6 (C2)."""
    levels: dict[str, float] = {}
    for path in sorted((data / "wordlists/cefrj").glob("*.csv")):
        for row in _records(path):
            for word in row["headword"].lower().split("/"):
                if level := _CEFR.get(row["CEFR"]):
                    levels[word] = min(level, levels.get(word, level))
    return levels


def read_complexity_lexicon(data: Path) -> dict[str, float]:
    path = data / "complexity/word-complexity-lexicon/lexicon.tsv"
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return {word: float(rating) for word, rating in rows if word.islower()}
