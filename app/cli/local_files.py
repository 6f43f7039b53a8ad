"""What the commands that work on a writer's files share."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from app.settings import Settings
from ml.grades import HIGHEST_GRADE, LOWEST_GRADE

if TYPE_CHECKING:
    from app.documents.files import File
    from app.writing.adviser import Adviser

STDIO = Path("-")
GradeOption = Annotated[
    int, typer.Option(min=LOWEST_GRADE, max=HIGHEST_GRADE, help="The readers' grade.")
]
GlossaryOption = Annotated[Path | None, typer.Option(help="A glossary in CSV.")]
MarkdownOption = Annotated[bool, typer.Option("--markdown", help="Standard input is Markdown.")]


def local_adviser(settings: Settings, glossary_file: Path | None) -> "Adviser":
    """The local writer's, if this machine has a database. Reading a file never makes one."""
    from app.accounts import users
    from app.engines import load_engine
    from app.glossary import entries
    from app.scheduler import ModelScheduler
    from app.services import Services
    from app.writing.adviser import Adviser

    extra = tuple(entries.parse_csv(glossary_file.read_bytes())) if glossary_file else ()
    if not (settings.database_url or settings.sqlite_file.exists()):
        return Adviser(ModelScheduler(partial(load_engine, settings), 1), entries.build(extra))
    services = Services(settings)
    with services.database.begin() as session:
        user = users.built_in(session, users.LOCAL_WRITER, "writer")
        glossary = entries.build(extra + entries.entries_for(session, user.id))
    return replace(Adviser.of(services, user), glossary=glossary)


def read_file(path: Path, settings: Settings, *, markdown: bool) -> "File":
    from app.documents.files import open_file

    with sys.stdin.buffer if path == STDIO else path.open("rb") as stream:
        content = stream.read(settings.max_upload_bytes + 1)
    return open_file("-.md" if markdown and path == STDIO else path.name, content, settings)


def progress_bar(description: str) -> Callable[[list[Any]], Iterable[Any]]:
    console = Console(stderr=True)
    return partial(
        track,
        description=description,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
