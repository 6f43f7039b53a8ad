"""The backup file: a zip of a SQLite copy of the database, and the admin's PPDB table if any."""

import filecmp
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, delete, exists, select, text

from app.accounts.users import LOCAL_WRITER, TOKEN_ADMIN
from app.backups.rows import copy_rows, read_schema
from app.database import Database, known_revision
from app.errors import Conflict, NotFound
from app.settings import Settings
from ml.errors import InvalidInput

_MADE_BY_STARTING = ("credentials", "jobs", "rate_windows")


@contextmanager
def _scratch_install(settings: Settings, parent: Path) -> Iterator[Settings]:
    """On the same disk as its result, so that a rename can finish the work."""
    with TemporaryDirectory(prefix=".plainer-", dir=parent) as folder:
        yield settings.model_copy(update={"data_dir": Path(folder), "database_url": None})


def back_up(settings: Settings, file: Path) -> int:
    """Everything as it stood at one moment. The database is only read. Returns the row count."""
    if file.exists():
        raise Conflict(f"{file} exists already. Choose another name, or remove it.")
    if not file.parent.is_dir():
        raise NotFound(f"There is no folder {file.parent}. Make it, or choose another.")
    nothing = NotFound("There is no database here. Check PLAINER_DATA_DIR or PLAINER_DATABASE_URL.")
    if not (settings.database_url or settings.sqlite_file.exists()):
        raise nothing
    with _scratch_install(settings, file.parent) as scratch:
        with (
            closing(Database(settings)) as live,
            closing(Database(scratch)) as copy,
            live.snapshot() as source,
        ):
            if not (revision := known_revision(source)):
                raise nothing
            copy.migrate(revision)
            with copy.engine.begin() as target:
                rows = copy_rows(source, target)
        packed = scratch.data_dir / "backup.zip"
        packed.touch(mode=0o600)
        with packed.open("wb") as stream:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for member in filter(Path.exists, (scratch.sqlite_file, settings.ppdb_table)):
                    archive.write(member, member.name)
            stream.flush()
            os.fsync(stream.fileno())
        packed.replace(file)
    return rows


def restore(settings: Settings, file: Path) -> int:
    """Into an install that nobody has used, whole or not at all. Returns the row count."""
    with closing(Database(settings)) as live, _scratch_install(settings, settings.data_dir) as held:
        _unpack(file, held)
        with closing(Database(held)) as copy:
            copy.migrate()
            live.migrate()
            with copy.snapshot() as source, live.schema_lock() as target:
                _clear(target)
                rows = copy_rows(source, target)
                _place_ppdb(held.ppdb_table, settings.ppdb_table)
    return rows


def _unpack(file: Path, scratch: Settings) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            archive.extract(scratch.sqlite_file.name, scratch.data_dir)
            if scratch.ppdb_table.name in archive.namelist():
                archive.extract(scratch.ppdb_table.name, scratch.data_dir)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
        raise InvalidInput(
            f"{file} is damaged, or `plainer backup` did not make it. Nothing was changed."
        ) from error


def _is_used(target: Connection, table: Table) -> bool:
    """Starting a server and opening its page leave a few rows, which are nobody's work."""
    if table.name in _MADE_BY_STARTING:
        return False
    work = exists().select_from(table)
    if table.name == "users":
        work = work.where(table.c.name.not_in((LOCAL_WRITER, TOKEN_ADMIN)))
    elif table.name == "shown_lists":
        work = work.where(table.c.seen)
    return bool(target.scalar(select(work)))


def _clear(target: Connection) -> None:
    """Writers wait until the restore ends, so nothing can be saved between check and delete."""
    tables = read_schema(target)
    if target.dialect.name == "sqlite":
        target.execute(text("BEGIN IMMEDIATE"))
    else:
        target.execute(text(f"LOCK {', '.join(table.name for table in tables)} IN EXCLUSIVE MODE"))
    if used := [table.name for table in tables if _is_used(target, table)]:
        raise Conflict(
            f"This install has data already ({', '.join(used)}), and was not changed. Restore "
            "into a new PLAINER_DATA_DIR or an empty database."
        )
    for table in reversed(tables):
        target.execute(delete(table))


def _place_ppdb(restored: Path, place: Path) -> None:
    if not restored.exists():
        return
    if place.exists() and not filecmp.cmp(restored, place, shallow=False):
        raise Conflict("This install has other PPDB files. Run `plainer resources --remove-ppdb`.")
    restored.replace(place)
