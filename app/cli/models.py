"""train and resources."""

import shutil
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from app.settings import Settings

cli = typer.Typer()
DataFolder = Annotated[
    Path, typer.Option(exists=True, file_okay=False, help="The data sets; see docs/models.md.")
]


@cli.command()
def train(
    name: Annotated[str, typer.Argument(help="A model's name, or 'all'.")],
    data: DataFolder,
    out: Annotated[Path | None, typer.Option(help="Default: the models that are served.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Drop checkpoints first.")] = False,
    pairs: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="For the simplifier: your own graded pairs, as TSV."
        ),
    ] = None,
) -> None:
    """Rebuild a model and its card. A stopped run goes on from its checkpoints."""
    from app.textfiles import decode
    from ml.datasets.pairs import parse_graded
    from ml.training import recipes
    from ml.training.job import Job

    settings, console = Settings(), Console(stderr=True)
    if pairs and name not in ("simplifier", "all"):
        raise typer.BadParameter(f"Only the simplifier trains on pairs, and {name} does not.")
    own = parse_graded(decode(pairs.read_bytes()).text) if pairs else []
    job = Job(data, out or settings.models_dir, settings.cache_dir, console.log, own)
    if fresh:
        shutil.rmtree(job.checkpoint(""))
    for recipe in recipes.RECIPES if name == "all" else (name,):
        with console.status(f"Training {recipe}"):
            card = recipes.train(recipe, job)
        typer.echo(card.markdown(recipe))


@cli.command()
def resources(
    ppdb: Annotated[Path | None, typer.Option(help="A PPDB 2.0 file, plain or gzipped.")] = None,
    simple_ppdb: Annotated[Path | None, typer.Option(help="A Simple PPDB file.")] = None,
    remove_ppdb: Annotated[
        bool, typer.Option("--remove-ppdb", help="Use the bundled one.")
    ] = False,
) -> None:
    """Load your own PPDB files. With no option, fill the cache for use with no network."""
    from ml.candidates.ppdb_import import import_ppdb
    from ml.neural.prepare import prepare_all

    settings = Settings()
    if remove_ppdb:
        settings.ppdb_table.unlink(missing_ok=True)
        typer.echo("Your PPDB files are unloaded. Restart Plainer to drop its cached lists.")
    if ppdb or simple_ppdb:
        with Console(stderr=True).status("Reading"):
            count = import_ppdb(settings.ppdb_table, ppdb2=ppdb, simple=simple_ppdb)
        typer.echo(f"{count:,} pairs are loaded. Restart Plainer to drop its cached lists.")
    elif not remove_ppdb:
        folder, *_ = prepare_all(settings.cache_dir, settings.models_dir)
        typer.echo(f"The cache is ready. Another machine needs only {folder.parent}.")
