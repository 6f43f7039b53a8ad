import json
import sys
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from app.settings import Settings
from ml.errors import ModelUnavailable, PlainerError
from ml.grades import DEFAULT_GRADE, HIGHEST_GRADE, LOWEST_GRADE

if TYPE_CHECKING:
    from app.writing.adviser import Adviser

cli = typer.Typer()
_STDIN = Path("-")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def _adviser(settings: Settings, glossary_file: Path | None) -> "Adviser":
    """The local writer's, if this machine has a database. Checking a file never makes one."""
    from app.accounts import users
    from app.glossary import entries
    from app.services import Services, load_engine
    from app.writing.adviser import Adviser
    from app.writing.scheduler import ModelScheduler

    extra = tuple(entries.parse_csv(glossary_file.read_bytes())) if glossary_file else ()
    if not (settings.database_url or settings.sqlite_file.exists()):
        return Adviser(ModelScheduler(partial(load_engine, settings), 1), entries.build(extra))
    services = Services(settings)
    with services.database.begin() as session:
        user = users.built_in(session, users.LOCAL_WRITER, "writer")
        glossary = entries.build(extra + entries.entries_for(session, user.id))
    return replace(Adviser.of(services, user), glossary=glossary)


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
    grade: Annotated[
        int, typer.Option(min=LOWEST_GRADE, max=HIGHEST_GRADE, help="The readers' grade.")
    ] = DEFAULT_GRADE,
    max_grade: Annotated[
        float | None, typer.Option(help="Exit 1 above this Flesch-Kincaid grade.")
    ] = None,
    output: Annotated[Format, typer.Option("--format")] = Format.TEXT,
    glossary: Annotated[Path | None, typer.Option(help="A glossary in CSV.")] = None,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Standard input is Markdown.")
    ] = False,
    suggestions: Annotated[bool, typer.Option(help="Without them it is far quicker.")] = True,
) -> None:
    """List the hard words in .docx, Markdown and text files. It needs no server."""
    from app.documents.check import check_file, files_under
    from app.documents.files import open_file
    from app.errors import Unavailable

    settings, console = Settings(), Console(stderr=True)
    adviser, results, failed = _adviser(settings, glossary), [], False
    progress = partial(
        track,
        description="Suggesting",
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    with closing(adviser.models):
        for path in (found for given in paths or [_STDIN] for found in files_under(given)):
            try:
                with sys.stdin.buffer if path == _STDIN else path.open("rb") as stream:
                    content = stream.read(settings.max_upload_bytes + 1)
                file = open_file(
                    "-.md" if markdown and path == _STDIN else path.name, content, settings
                )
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
