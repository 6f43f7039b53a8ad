"""Paraphrases from PPDB: the bundled vectors, or a user's own files where they have the phrase."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ml.lexicon.vectors import Vectors

_COUNT = 20


class PpdbScores(NamedTuple):
    """A pair's scores in the user's files. None where they give none."""

    ppdb2: float | None  # 1 to 5
    ppdb1: float | None  # a cost: lower is better
    paraphrase: float | None  # Simple PPDB, 1 to 5
    simplification: float | None  # Simple PPDB, 0 to 1


class Ppdb:
    def __init__(self, vectors: Vectors, table: Path | None) -> None:
        self.vectors = vectors
        self._table = table

    def own_pairs(self, phrase: str) -> dict[str, PpdbScores]:
        """The user's paraphrases, best first. The table may appear or change while we run."""
        if not self._table or not self._table.exists():
            return {}
        with closing(sqlite3.connect(self._table)) as connection:
            rows = connection.execute(
                "SELECT paraphrase, ppdb2, ppdb1, simple_paraphrase, simplification FROM pairs "
                "WHERE phrase = ? ORDER BY coalesce(simple_paraphrase, ppdb2) DESC LIMIT 500",
                (phrase.encode("utf-8", "replace").decode(),),
            )
            return {paraphrase: PpdbScores(*scores) for paraphrase, *scores in rows}

    def propose(self, phrase: str, lemma: str) -> list[str]:
        if own := self.own_pairs(phrase) or self.own_pairs(lemma):
            return list(own)[:_COUNT]
        known = [form for form in (phrase, lemma) if form in self.vectors]
        return self.vectors.nearest(self.vectors.mean(known), _COUNT)
