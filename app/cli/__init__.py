"""The `plainer` command. Each command imports what it needs when it runs, to start quickly."""

import os
import sys

import typer
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError

from app.cli import backup, check, evaluate, models, serve, simplify, study, users
from ml.errors import PlainerError

cli = typer.Typer(
    help="Plainer makes English easier to read.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (serve.cli, check.cli, simplify.cli, backup.cli, models.cli, evaluate.cli):
    cli.add_typer(group)
cli.add_typer(users.cli, name="users")
cli.add_typer(study.cli, name="study")


def _describe(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"PLAINER_{str(first['loc'][0]).upper()}: {first['msg']}."
    if isinstance(error, OperationalError):
        remedy = "Check PLAINER_DATABASE_URL and PLAINER_DATA_DIR."
        return f"Cannot use the database: {error.orig}. {remedy}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def main() -> None:
    # NumPy's matrices here are small, and its idle threads would spin beside the neural model.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        cli(prog_name="plainer")
    except ModuleNotFoundError as error:
        print(f"plainer: this needs {error.name}. Install Plainer's [dev] extra.", file=sys.stderr)
        sys.exit(2)
    except (PlainerError, ValidationError, OperationalError, OSError) as error:
        print(f"plainer: {_describe(error)}", file=sys.stderr)
        sys.exit(2)
