"""Load a user's PPDB 2.0 and Simple PPDB files into the table that `Ppdb` reads."""

import gzip
import math
import re
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from ml.errors import InvalidInput
from ml.text.tokens import canonical

_Row = tuple[str, str, float | None, float | None]
_SCHEMA = """CREATE TABLE IF NOT EXISTS pairs (
    phrase TEXT, paraphrase TEXT, ppdb2 REAL, ppdb1 REAL, simple_paraphrase REAL,
    simplification REAL, PRIMARY KEY (phrase, paraphrase)) WITHOUT ROWID"""
# A pair may stand under several syntactic categories: its best row wins.
_UPSERT = """INSERT INTO pairs (phrase, paraphrase, {0}, {1}) VALUES (?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET {0} = excluded.{0}, {1} = excluded.{1}
    WHERE {0} IS NULL OR excluded.{0} > {0}"""


def _number(text: str) -> float | None:
    if text.strip() in ("NA", ""):
        return None
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text!r} is not a score")
    return number


def _parse_ppdb2(line: str) -> _Row | None:
    fields = [field.strip() for field in line.split("|||")]
    if len(fields) < 4:
        raise ValueError("expected [LHS] ||| phrase ||| paraphrase ||| features")
    if "[" in fields[1] or fields[-1] == "Exclusion":  # a syntactic rule, or an opposite
        return None
    scores = dict(re.findall(r"(PPDB[12]\.0Score)=(\S*)", fields[3]))
    ppdb2, ppdb1 = (_number(scores.get(f"PPDB{n}.0Score", "NA")) for n in (2, 1))
    return canonical(fields[1]), canonical(fields[2]), ppdb2, ppdb1


def _parse_simple(line: str) -> _Row:
    fields = line.rstrip().split("\t")
    if len(fields) != 5 or not fields[3].strip():
        raise ValueError("expected five tab-separated fields: two scores, category, input, output")
    return canonical(fields[3]), canonical(fields[4]), _number(fields[0]), _number(fields[1])


def _read(path: Path, parse: Callable[[str], _Row | None]) -> Iterator[_Row]:
    number = 0
    try:
        with path.open("rb") as raw:
            opener = gzip.open if raw.read(2) == b"\x1f\x8b" else open
        with opener(path, "rb") as raw:
            encoding = "utf-16" if raw.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        with opener(path, "rt", encoding=encoding) as lines:
            for number, line in enumerate(lines, start=1):  # noqa: B007 - the error names it
                if line.strip() and (row := parse(line)):
                    yield row
    except UnicodeError as error:
        raise InvalidInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValueError as error:
        raise InvalidInput(f"{path}, line {number}: {error}. Nothing was loaded.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidInput(f"Cannot read {path}: {error}. Nothing was loaded.") from error


def import_ppdb(table: Path, *, ppdb2: Path | None = None, simple: Path | None = None) -> int:
    """Replace the scores of each kind of file given, all or nothing. Returns the pairs held."""
    table.parent.mkdir(parents=True, exist_ok=True)
    partial = table.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    if table.exists():
        shutil.copyfile(table, partial)
    kinds: list[tuple[Path | None, Callable[[str], _Row | None], tuple[str, str]]] = [
        (ppdb2, _parse_ppdb2, ("ppdb2", "ppdb1")),
        (simple, _parse_simple, ("simple_paraphrase", "simplification")),
    ]
    try:
        with closing(sqlite3.connect(partial)) as connection, connection:
            connection.execute(_SCHEMA)
            for path, parse, columns in kinds:
                if path:
                    connection.execute("UPDATE pairs SET {} = NULL, {} = NULL".format(*columns))
                    loaded = connection.executemany(_UPSERT.format(*columns), _read(path, parse))
                    if loaded.rowcount <= 0:
                        raise InvalidInput(f"{path} holds no pairs. Nothing was loaded.")
            connection.execute(
                "DELETE FROM pairs WHERE "
                "coalesce(ppdb2, ppdb1, simple_paraphrase, simplification) IS NULL"
            )
            (count,) = connection.execute("SELECT count(*) FROM pairs").fetchone()
        partial.replace(table)
    finally:
        partial.unlink(missing_ok=True)
    return int(count)
