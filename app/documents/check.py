"""Findings with lines and columns, for the command line."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from app.documents.files import SUFFIXES, File
from app.documents.lines import Lines
from app.writing.adviser import Adviser
from ml.results import Highlight
from ml.text.spans import Span

_SUGGESTIONS = 5
_SKIPPED_FOLDERS = ("node_modules", "venv")


def files_under(path: Path) -> Iterator[Path]:
    """A file as it is named; in a folder, the documents that are not hidden or Word's locks."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith((".", "~$")) and child.name not in _SKIPPED_FOLDERS:
            is_folder = child.is_dir() and not child.is_symlink()
            if is_folder or (child.is_file() and child.suffix.lower() in SUFFIXES):
                yield from files_under(child)


def check_file(
    adviser: Adviser,
    path: str,
    file: File,
    grade: int,
    *,
    suggest: bool,
    track: Callable[[list[Highlight]], Iterable[Highlight]] = iter,
) -> dict[str, Any]:
    text = file.text
    analysis = adviser.analyze(text, grade, markdown=file.markdown)
    lines = Lines(text)
    findings = []
    answers = adviser.suggest_each(text, [Span(h.start, h.end) for h in analysis.highlights], grade)
    for highlight in track(analysis.highlights):
        line, column = lines.locate(highlight.start)
        candidates = next(answers)[0].candidates if suggest else []
        findings.append(
            {
                "line": line,
                "column": column,
                "text": highlight.text,
                "suggestions": [candidate.text for candidate in candidates[:_SUGGESTIONS]],
            }
        )
    language = [
        warning.message for warning in analysis.warnings if warning.code.endswith("not_english")
    ]
    return {
        "path": path,
        "readability": asdict(analysis.readability),
        "findings": findings,
        "notes": file.notes + language,
    }
