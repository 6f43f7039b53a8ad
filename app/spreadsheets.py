"""CSV and TSV, as spreadsheets save them and as they can safely open them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from ml.errors import InvalidInput

Row = tuple[int, dict[str, str]]  # its line number, and its cells by column
_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 20
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def defuse(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell


def _restore(cell: str) -> str:
    cell = re.sub(r"\r\n?", "\n", cell).strip()
    return cell[1:] if cell.startswith("'") and defuse(cell[1:]) == cell else cell


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    safe = ([defuse(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(out).writerows([header, *safe])
    return "\ufeff" + out.getvalue()  # without a BOM, Excel misreads UTF-8


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(
            f'Line {line}: {error}. Check its quotation marks: one inside a cell is written "".'
        ) from error


def _find_header(text: str, names: Mapping[str, str], required: str) -> tuple[str, int, list[str]]:
    """The delimiter, line and columns of the row that names the most known columns."""
    found = []
    for delimiter in _DELIMITERS:
        for line, row in enumerate(
            islice(io.StringIO(text, newline=""), _MOST_TITLE_ROWS), start=1
        ):
            cells = (re.sub(r"[\W_]+", " ", cell).strip().lower() for cell in row.split(delimiter))
            columns = [names.get(cell, "") for cell in cells]
            if required in columns:
                found.append((sum(map(bool, columns)), len(columns), -line, delimiter, columns))
    if not found:
        raise InvalidInput(
            f'No header row with a "{required}" column was found. Add one at the top.'
        )
    *_, line, delimiter, columns = max(found, key=lambda header: header[:3])
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise InvalidInput(f'Line {-line}: two columns mean "{repeated[0]}". Rename or remove one.')
    return delimiter, -line, columns


def read_table(text: str, columns: Mapping[str, Sequence[str]]) -> list[Row]:
    """`columns` gives each column's other names; the first column is required.

    Title rows above the header, empty rows, repeated headers and unknown columns are passed over.
    """
    names = {alias: name for name, aliases in columns.items() for alias in (name, *aliases)}
    delimiter, header_line, header = _find_header(text, names, next(iter(columns)))
    lines = io.StringIO(text, newline="").readlines()
    body = "\n" * header_line + "".join(lines[header_line:])
    rows = []
    for line, raw in _records(body, delimiter):
        cells = [_restore(cell) for cell in raw]
        if any(cells[len(header) :]):
            raise InvalidInput(
                f"Line {line} has more cells than the header. "
                f"Put quotation marks around a cell that holds {delimiter!r}."
            )
        if any(cells) and [names.get(cell.lower(), "") for cell in cells] != header:
            rows.append((line, dict.fromkeys(columns, "") | dict(zip(header, cells, strict=False))))
    return rows
