"""Sentences with their simplifications: the project's own, public ones, and a user's."""

import csv
import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ml.datasets.substitution import detokenize
from ml.errors import InvalidInput
from ml.grades import HIGHEST_GRADE, LOWEST_GRADE
from ml.rewriting.grading import plain
from ml.text.tokens import token_texts

WRITTEN = Path(__file__).with_name("written")
_HELD_OUT_ONE_IN = 20
_ASSET_REFERENCES = 10


class Pair(NamedTuple):
    source: str
    target: str
    grades: tuple[float, float] | None = None  # a user's own; the estimator grades the rest


class Judged(NamedTuple):
    source: str
    draft: str
    is_faithful: bool


def is_held_out(source: str) -> bool:
    """Whether a sentence of the project's own is kept from all training, to check it on."""
    return zlib.crc32(source.encode()) % _HELD_OUT_ONE_IN == 0


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def read_written(*, held_out: bool = False) -> list[Pair]:
    """Each line has a hard sentence, a light rewrite and a thorough one. All are model-written."""
    lines = (row for path in sorted((WRITTEN / "pairs").glob("*.tsv")) for row in _rows(path))
    return [
        Pair(hard, rewrite)
        for hard, *rewrites in lines
        for rewrite in rewrites
        if is_held_out(hard) == held_out
    ]


def read_recast(kind: str, *, held_out: bool = False) -> list[Pair]:
    """Sentences `split` or `tightened`, model-written. "=" marks one that must stay as it is."""
    rows = (row for row in _rows(WRITTEN / f"{kind}.tsv") if is_held_out(row[0]) == held_out)
    return [Pair(source, source if recast == "=" else recast) for source, recast in rows]


def read_judged(kind: str = "drafts", *, held_out: bool = False) -> list[Judged]:
    """Whole `drafts`, or another kind, which holds single changes: model-labelled, right or not."""
    rows = _rows(WRITTEN / f"judged-{kind}.tsv")
    return [Judged(s, d, label == "1") for s, d, label in rows if is_held_out(s) == held_out]


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig").splitlines()


def _side_by_side(sources: Path, targets: Path) -> Iterator[tuple[str, str]]:
    return zip(_lines(sources), _lines(targets), strict=True)


def _public(folder: Path) -> Iterator[tuple[str, str]]:
    for name in ("ADV-INT", "ADV-ELE", "ELE-INT"):
        text = (folder / f"onestopenglish/Sentence-Aligned/{name}.txt").read_text("utf-8")
        for block in text.split("*******"):
            if len(sides := block.strip().split("\n")) == 2:
                yield (sides[1], sides[0]) if name == "ELE-INT" else (sides[0], sides[1])
    yield from _side_by_side(folder / "simpa/ls.original", folder / "simpa/ls.simplified")
    for source, target in _side_by_side(
        folder / "simpa/ss.original", folder / "simpa/ss.simplified"
    ):
        yield source.replace(" ’ s ", "’s ").replace(" ’ ", "’ "), target
    yield from _side_by_side(folder / "plaba/train_complex.txt", folder / "plaba/train_simple.txt")
    for source, target in _rows(folder / "wikisplit/tune.tsv"):
        if "' " not in source + target and "--" not in source:  # its quotes cannot be restored
            yield detokenize(source), detokenize(target.replace("<::::>", ""))


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, "".join(token_texts(text)).lower()))


def overlaps_with_tests(data: Path) -> set[str]:
    return {_key(row[1]) for row in _rows(data / "pairs/test-overlap.tsv")}


def is_overlap(text: str, overlaps: set[str]) -> bool:
    return _key(text) in overlaps


def read_public(data: Path) -> list[Pair]:
    """OneStopEnglish, SimPA, and the training parts of PLABA and WikiSplit."""
    overlaps = overlaps_with_tests(data)
    pairs = dict.fromkeys(Pair(plain(a), plain(b)) for a, b in _public(data / "pairs"))
    return [
        pair
        for pair in pairs
        if pair.source and pair.target and not any(is_overlap(t, overlaps) for t in pair[:2])
    ]


def read_asset(data: Path, part: str) -> list[tuple[str, list[str]]]:
    """Each source of `valid` or `test` with its references. Non-commercial: never train on it."""
    stem = data / f"pairs/asset/asset.{part}"
    references = [_lines(Path(f"{stem}.simp.{n}")) for n in range(_ASSET_REFERENCES)]
    rows = zip(_lines(Path(f"{stem}.orig")), *references, strict=True)
    return [(source, rewrites) for source, *rewrites in rows]


def read_plaba_sources(data: Path, part: str) -> list[str]:
    return _lines(data / f"pairs/plaba/{part}_complex.txt")


def _graded_pair(cells: list[str]) -> Pair:
    if len(cells) != 4:
        raise ValueError(f"it has {len(cells)} columns")
    try:
        source_grade, grade = (float(cell.replace(",", ".")) for cell in cells[2:])
    except ValueError:
        raise ValueError(f"{cells[2]!r} or {cells[3]!r} is not a number") from None
    if not all(LOWEST_GRADE <= value <= HIGHEST_GRADE for value in (source_grade, grade)):
        raise ValueError(f"a grade is not from {LOWEST_GRADE} to {HIGHEST_GRADE}")
    if not plain(cells[0]) or not plain(cells[1]):
        raise ValueError("a sentence is empty")
    return Pair(plain(cells[0]), plain(cells[1]), (source_grade, grade))


def _cells(line: str) -> list[str]:
    """A spreadsheet quotes a cell that holds a quotation mark. Other tools do not."""
    try:
        cells = next(csv.reader(io.StringIO(line), delimiter="\t", strict=True))
    except csv.Error:
        return line.split("\t")
    return cells


def parse_graded(text: str) -> list[Pair]:
    """A user's TSV of source, target, source grade and target grade. It may have a header."""
    pairs = []
    lines = enumerate(io.StringIO(text, newline=None), 1)
    for order, (number, line) in enumerate((n, text) for n, text in lines if text.strip()):
        cells = _cells(line.rstrip())
        if order == 0 and len(cells) == 4 and not any(map(str.isdigit, "".join(cells[2:]))):
            continue
        try:
            pairs.append(_graded_pair(cells))
        except ValueError as error:
            raise InvalidInput(
                f"Line {number} of the pairs cannot be read: {error}. Each line needs a source, "
                "a target, the source's grade and the target's, with tabs between them."
            ) from None
    if not pairs:
        raise InvalidInput("The file holds no pairs.")
    return pairs


def read_drop_ins() -> list[list[str]]:
    """Each has a lemma, its part of speech, and a plainer wording for nearly any sentence."""
    return [line.split("|") for line in _lines(WRITTEN / "drop-ins.txt")[1:]]
