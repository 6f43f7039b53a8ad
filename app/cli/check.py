import json
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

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
from ml.errors import ModelUnavailable, PlainerError
from ml.grades import DEFAULT_GRADE

cli = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def _print_text(result: dict[str, Any]) -> None:
    path = result["path"]
    for finding in result["findings"]:
        words = " ".join(finding["text"].split())
        advice = f" -> {', '.join(finding['suggestions'])}" if finding["suggestions"] else ""
        typer.echo(f"{path}:{finding['line']}:{finding['column']}: {words}{advice}")
    grade = result["readability"]["flesch_kincaid"]
    summary = f"{len(result['findings'])} hard words" + (
        "" if grade is None else f", grade {grade}"
    )
    for note in (*result["notes"], summary):
        typer.echo(f"{path}: {note}", err=True)


@cli.command()
def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files or folders. None, or -, reads standard input."),
    ] = None,
    grade: GradeOption = DEFAULT_GRADE,
    max_grade: Annotated[
        float | None, typer.Option(help="Exit 1 above this Flesch-Kincaid grade.")
    ] = None,
    output: Annotated[Format, typer.Option("--format")] = Format.TEXT,
    glossary: GlossaryOption = None,
    markdown: MarkdownOption = False,
    suggestions: Annotated[bool, typer.Option(help="Without them it is far quicker.")] = True,
) -> None:
    """List the hard words in .docx, Markdown and text files. It needs no server."""
    from app.documents.check import check_file, files_under
    from app.errors import Unavailable

    settings = Settings()
    adviser, results, failed = local_adviser(settings, glossary), [], False
    progress = progress_bar("Suggesting")
    with closing(adviser.models):
        for path in (found for given in paths or [STDIO] for found in files_under(given)):
            try:
                file = read_file(path, settings, markdown=markdown)
                results.append(
                    check_file(adviser, str(path), file, grade, suggest=suggestions, track=progress)
                )
            except (ModelUnavailable, Unavailable):
                raise
            except (PlainerError, OSError) as error:
                typer.echo(f"plainer: {path}: {getattr(error, 'strerror', error)}", err=True)
                failed = True
            else:
                if output is Format.TEXT:
                    _print_text(results[-1])
    if output is Format.JSON:
        typer.echo(json.dumps(results, indent=2))
    if not results and not failed:
        typer.echo("plainer: no .docx, Markdown or text file was found there.", err=True)
    grades = [result["readability"]["flesch_kincaid"] or 0 for result in results]
    raise typer.Exit(
        2 if failed or not results else int(max_grade is not None and max(grades) > max_grade)
    )
