import difflib
import io
import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.local_files import (
    STDIO,
    GlossaryOption,
    GradeOption,
    MarkdownOption,
    local_adviser,
    progress_bar,
    read_file,
)
from app.settings import Settings
from ml.errors import InvalidInput
from ml.grades import DEFAULT_GRADE

if TYPE_CHECKING:
    from app.documents.files import File
    from ml.results import SentenceRewrite

cli = typer.Typer()
_QUOTED_WORDS = 8


def _destination(
    path: Path, output: Path | None, grade: int, *, in_place: bool, force: bool
) -> Path:
    """Checked before the slow part, so that no work is lost to a wrong name."""
    if in_place and path == STDIO:
        raise InvalidInput("Standard input cannot be changed in place. Use --output.")
    if STDIO in (output, output or path):
        return STDIO
    target = path if in_place else output or path.with_stem(f"{path.stem}.grade{grade}")
    if target.is_dir():
        raise InvalidInput(f"{target} is a folder. Give --output a file's name.")
    if target.exists() and not in_place:
        if path != STDIO and target.samefile(path):
            raise InvalidInput(f"{target} is the input. To overwrite it, use --in-place.")
        if not force:
            raise InvalidInput(f"{target} exists. Name another with --output, or use --force.")
    if not os.access(target.resolve().parent, os.W_OK):
        raise InvalidInput(f"The folder of {target} is missing or read-only. Use --output.")
    return target


def _write(target: Path, content: bytes) -> None:
    """All or nothing: a full disk must not leave half a file where the input was."""
    if target == STDIO:
        sys.stdout.buffer.write(content)
        return
    if target.exists() and not target.is_file():  # a pipe or a device is written to, not replaced
        target.write_bytes(content)
        return
    target = target.resolve()
    partial = target.with_name(f".plainer-{os.getpid()}")
    try:
        partial.write_bytes(content)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _diff(path: Path, old: str, new: str) -> Iterator[str]:
    before, after = (io.StringIO(text).readlines() for text in (old, new))
    for line in difflib.unified_diff(before, after, str(path), str(path)):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _summary(file: "File", sentences: "list[SentenceRewrite]", grade: int) -> Iterator[str]:
    """Each line is to follow the file's name."""
    from app.documents.lines import Lines
    from ml.rewriting.grading import mean_grade

    lines = Lines(file.text)
    for sentence in sentences:
        if sentence.status == "withheld":
            line, column = lines.locate(sentence.start)
            words = sentence.source.split()
            opening = " ".join(words[:_QUOTED_WORDS]) + "…" * (len(words) > _QUOTED_WORDS)
            yield f'{line}:{column}: withheld "{opening}" {sentence.reason}'
    yield from (f" {note}" for note in file.notes)
    counts = Counter(sentence.status for sentence in sentences)
    yield " " + ", ".join(f"{counts[s]} {s}" for s in ("rewritten", "withheld", "unchanged"))
    if counts["rewritten"]:
        before = mean_grade([s.source for s in sentences], [s.source_grade for s in sentences])
        after = mean_grade([s.text for s in sentences], [s.grade for s in sentences])
        yield f" estimated grade {before:.1f} -> {after:.1f}, aiming at {grade}"
        yield " check each rewrite against the original: it can change the meaning"


@cli.command()
def simplify(
    path: Annotated[
        Path, typer.Argument(help="A .docx, Markdown or text file; - reads standard input.")
    ],
    grade: GradeOption = DEFAULT_GRADE,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Default NAME.gradeN beside the file; - prints it."),
    ] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Print a diff, and write no file.")] = False,
    in_place: Annotated[bool, typer.Option("--in-place", help="Overwrite the input.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite an earlier output.")] = False,
    tracked: Annotated[bool, typer.Option("--tracked", help="As Word's tracked changes.")] = False,
    glossary: GlossaryOption = None,
    markdown: MarkdownOption = False,
) -> None:
    """Rewrite a file's hard sentences into a new file, or as a diff. It needs no server."""
    from app.documents.word_file import WordFile
    from app.rewriting.files import rewrite_file
    from ml.results import Rewrite

    if diff + in_place + (output is not None) > 1:
        raise InvalidInput("Use only one of --output, --diff and --in-place.")
    settings = Settings()
    file = read_file(path, settings, markdown=markdown)
    if tracked and (diff or not isinstance(file, WordFile)):
        raise InvalidInput("Only a Word file can hold tracked changes. Use --diff alone instead.")
    target = STDIO if diff else _destination(path, output, grade, in_place=in_place, force=force)
    adviser = local_adviser(settings, glossary)
    with closing(adviser.models):
        result = rewrite_file(adviser, file, grade, progress_bar("Rewriting"))
    if diff:
        rewritten = Rewrite.of(file.text, result.sentences).text
        _write(target, "".join(_diff(path, file.text, rewritten)).encode())
    else:
        _write(target, file.save(result.paragraphs, tracked=tracked))
    for line in _summary(file, result.sentences, grade):
        typer.echo(f"{path}:{line}", err=True)
    if target != STDIO:
        typer.echo(f"Wrote {target}", err=True)
