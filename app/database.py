"""The connection to SQLite or PostgreSQL, and the migrations that run at start."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import URL, Connection, MetaData, create_engine, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase, Session, sessionmaker

from app.errors import Conflict
from app.paths import MIGRATIONS
from app.settings import Settings

# Without them, a server that has gone silent holds each request for minutes.
POSTGRES_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
_MIGRATION_LOCK = 7_524_637  # any number that no other program on the server locks
_NAMES = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}


class Base(DeclarativeBase):
    metadata = MetaData(naming_convention=_NAMES)


def utcnow() -> datetime:
    """Every stored time is UTC with no zone, which both databases keep alike."""
    return datetime.now(UTC).replace(tzinfo=None)


def upsert(session: Session, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes ON CONFLICT, so that racing requests need no lock."""
    is_sqlite = session.get_bind().dialect.name == "sqlite"
    return sqlite.insert(table) if is_sqlite else postgresql.insert(table)


def given_values(row: Base) -> dict[str, Any]:
    """For an INSERT that bypasses the ORM. Columns left unset take their defaults."""
    values = {column.key: getattr(row, column.key) for column in row.__table__.columns}
    return {name: value for name, value in values.items() if value is not None}


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.sqlite_file))
    url = make_url(settings.database_url)
    is_postgres = url.drivername in ("postgres", "postgresql")
    return url.set(drivername="postgresql+psycopg") if is_postgres else url


def _configure_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    for pragma in ("busy_timeout=30000", "foreign_keys=ON", "secure_delete=ON", "synchronous=FULL"):
        connection.execute(f"PRAGMA {pragma}")


class Database:
    def __init__(self, settings: Settings) -> None:
        settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.url = database_url(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            self.url,
            hide_parameters=True,  # they hold writers' text, which an error would carry to a log
            pool_pre_ping=not self.is_sqlite,
            pool_size=10,
            max_overflow=10,
            pool_timeout=10,
            connect_args={} if self.is_sqlite else POSTGRES_TIMEOUTS,
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        self._sessions = sessionmaker(self.engine, expire_on_commit=False)

    def begin(self) -> AbstractContextManager[Session]:
        """A transaction that commits when the block ends."""
        return self._sessions.begin()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see one moment, and hold up no writer."""
        with self.engine.connect() as connection:
            isolate = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            connection.execute(text("BEGIN" if self.is_sqlite else isolate))
            yield connection

    @contextmanager
    def schema_lock(self) -> Iterator[Connection]:
        """A transaction that only one process at a time may be in."""
        lock = FileLock(f"{self.url.database}.lock") if self.is_sqlite else nullcontext()
        with lock, self.engine.begin() as connection:
            if not self.is_sqlite:
                connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
            yield connection

    def migrate(self, revision: str = "head") -> None:
        """Bring the schema up to date, whole or not at all."""
        with self.schema_lock() as connection:
            known_revision(connection)
            if self.is_sqlite:
                connection.execute(text("PRAGMA journal_mode=WAL"))
                connection.execute(text("BEGIN IMMEDIATE"))  # sqlite3 opens none for DDL
            config = _alembic()
            config.attributes["connection"] = connection
            command.upgrade(config, revision)


def _alembic() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def known_revision(connection: Connection) -> str | None:
    """The schema's revision, or None if there is no schema. A newer release's is refused."""
    current = MigrationContext.configure(connection).get_current_revision()
    known = {script.revision for script in ScriptDirectory.from_config(_alembic()).walk_revisions()}
    if current and current not in known:
        raise Conflict(
            f"The database has format {current}, from a newer Plainer. It was not "
            "changed. Upgrade Plainer, or restore a backup made by this release."
        )
    return current
