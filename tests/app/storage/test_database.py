import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from app.errors import Conflict
from app.tables import is_ours, metadata


def test_the_migrations_match_the_tables(services):
    services.queue.announce(1)  # Huey's own tables must not count as a difference
    with services.database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_ours})
        assert compare_metadata(context, metadata) == []


def test_a_database_from_a_newer_release_is_refused_untouched(services):
    with services.database.begin() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Conflict, match="newer Plainer"):
        services.database.migrate()
    with services.database.begin() as session:
        assert session.scalar(text("SELECT version_num FROM alembic_version")) == "9999"
