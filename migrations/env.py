"""Alembic's entry. `Database.migrate` passes a connection; the `alembic` command has none."""

from alembic import context
from sqlalchemy import Connection

from app.database import Database
from app.settings import Settings
from app.tables import is_ours, metadata


def run(connection: Connection) -> None:
    context.configure(
        connection, target_metadata=metadata, render_as_batch=True, include_name=is_ours
    )
    with context.begin_transaction():
        context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
else:
    with Database(Settings()).engine.begin() as opened:
        run(opened)
