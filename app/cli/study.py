"""`plainer study`: the console's study pages, for scripts."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import ValidationError

from app.settings import Settings
from ml.errors import InvalidInput

if TYPE_CHECKING:
    from app.services import Services
    from app.studies.mturk_study import MTurkStudy

cli = typer.Typer(help="Run a crowd study.", no_args_is_help=True)
LeastVotes = Annotated[
    int, typer.Option(min=1, help="For a CWI file: the marks that a span needs.")
]


@contextmanager
def _services() -> Iterator["Services"]:
    from app.services import Services

    with closing(Services(Settings())) as services:
        yield services


@contextmanager
def _on_mturk(study: int) -> Iterator["MTurkStudy"]:
    from app.studies.mturk_study import MTurkStudy

    with _services() as services:
        yield MTurkStudy(services, study)


@cli.command()
def create(
    name: str,
    file: Path,
    platform: Annotated[str, typer.Option(help="mturk, prolific or link.")] = "link",
    design: Annotated[Path | None, typer.Option(help="JSON with any other settings.")] = None,
    least_votes: LeastVotes = 2,
) -> None:
    """Make a study, with the file's texts as its first batch."""
    from app.studies import batches, materials
    from app.studies.design import Design
    from app.textfiles import decode

    try:
        given = json.loads(decode(design.read_bytes()).text) if design else {}
        chosen = Design.model_validate({"name": name, "platform": platform, **given})
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInput(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except (json.JSONDecodeError, TypeError) as error:
        raise InvalidInput(f"{design} is not a JSON object: {error}.") from error
    texts = materials.read_file(file.name, file.read_bytes(), least_votes)
    with _services() as services, services.database.begin() as session:
        study = batches.create_study(session, chosen, services.feature_signature)
        batches.add_batch(session, study, texts)
    status(study.id)


@cli.command()
def add(study: int, file: Path, least_votes: LeastVotes = 2) -> None:
    """Start the next batch."""
    from app.studies import batches, materials

    texts = materials.read_file(file.name, file.read_bytes(), least_votes)
    with _services() as services, services.database.begin() as session:
        batches.add_batch(session, batches.find_study(session, study), texts)
    status(study)


@cli.command()
def status(study: int) -> None:
    """Print the links and each batch's progress, as JSON."""
    from app.studies import batches
    from app.studies.admin_routes import StudyReply

    with _services() as services, services.database.begin() as session:
        typer.echo(
            StudyReply.of(batches.find_study(session, study), services.settings).model_dump_json(
                indent=2
            )
        )


@cli.command()
def close(study: int, retrain: bool = True) -> None:
    """Close the open batch, and queue an iteration for the worker."""
    from app.studies import batches

    with _services() as services:
        job_id = batches.close_batch(services, study, retrain=retrain)
    typer.echo("The batch is closed." + (f" Iteration {job_id} is queued." if job_id else ""))


@cli.command()
def export(
    study: int, votes: Annotated[bool, typer.Option("--votes", help="In Par4Sim's format.")] = False
) -> None:
    """Print the submissions as CSV, or the votes."""
    from app.studies import batches, results

    write = results.votes_tsv if votes else results.submissions_csv
    with _services() as services, services.database.begin() as session:
        typer.echo(write(session, batches.find_study(session, study)).encode(), nl=False)


@cli.command()
def publish(study: int) -> None:
    """MTurk: make the open batch's HITs. Outside the sandbox it shows the cost and asks."""
    from app.studies import batches
    from app.studies.mturk_study import MTurkStudy, cost_to_publish

    with _services() as services:
        with services.database.begin() as session:
            found = batches.find_study(session, study)
            cost = cost_to_publish(found)
        if cost and not found.design.mturk.sandbox:
            typer.confirm(f"This spends real money: about ${cost}. Publish?", abort=True)
        typer.echo(f"{MTurkStudy(services, study).publish(cost)} HITs were made.")


@cli.command()
def sync(study: int) -> None:
    """MTurk: confirm the work that it lists."""
    with _on_mturk(study) as mturk:
        confirmed, problems = mturk.sync()
    typer.echo("\n".join([f"{confirmed} submissions are confirmed.", *problems]))


@cli.command()
def pay(
    study: int,
    submission: int,
    reject: Annotated[str | None, typer.Option(help="Reject, with this reason.")] = None,
) -> None:
    """MTurk: approve or reject a submission, by its id in the export."""
    with _on_mturk(study) as mturk:
        mturk.pay(submission, reject)


@cli.command()
def expire(study: int) -> None:
    """MTurk: take the study's HITs off the market."""
    with _on_mturk(study) as mturk:
        typer.echo(f"{mturk.expire()} HITs have ended.")
