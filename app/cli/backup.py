"""backup and restore."""

from pathlib import Path
from typing import Annotated

import typer

from app.settings import Settings

cli = typer.Typer()


@cli.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file, such as plainer.zip.")]) -> None:
    """Save everything that Plainer stores to one file. The server may keep running."""
    from app.backups import archive

    typer.echo(f"{archive.back_up(Settings(), file):,} rows are saved in {file}.")


@cli.command()
def restore(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Load a backup into an empty install, on SQLite or PostgreSQL, whichever made it."""
    from app.backups import archive

    typer.echo(f"{archive.restore(Settings(), file):,} rows are restored.")
