import sqlite3
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import func, select, text

from app.backups.archive import back_up, restore
from app.benchmarks.sandbox import local_client
from app.database import Database
from app.errors import Conflict
from app.learning.tables import Choice
from app.services import Services
from app.tables import metadata
from ml.errors import InvalidInput
from tests.app.storage.office import SENTENCES, furnish, read_back
from tests.app.studies.crowd import HARD
from tests.support import ADMIN_TOKEN, Actor, count, eventually, plainer

TEXT = "You must obtain a permit."


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def elsewhere(settings, tmp_path):
    return settings.model_copy(update={"data_dir": tmp_path / "new", "database_url": None})


@pytest.fixture(params=["into sqlite", "into postgres"])
def empty(request, elsewhere):
    if request.param == "into postgres":
        elsewhere.database_url = request.getfixturevalue("postgres").new_database()
    return elsewhere


def all_rows(settings):
    with closing(Database(settings)) as database, database.snapshot() as connection:
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in metadata.tables.items()
        }


def suggestions(actor):
    replies = map(actor.suggest, [*SENTENCES, TEXT], [*HARD, "obtain"])
    return [(reply["model"], reply["candidates"]) for reply in replies]


def test_every_row_of_every_table_comes_back(client, services, settings, empty, file):
    furnish(client, services)
    stored = all_rows(settings)
    assert [name for name, rows in stored.items() if not rows] == []
    assert back_up(settings, file) == restore(empty, file) == sum(map(len, stored.values()))
    assert all_rows(empty) == stored
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_backup_under_load_is_whole_and_gives_the_same_suggestions(
    client, services, settings, admin, empty, engine, file
):
    token, acknowledged, done = furnish(client, services), [], threading.Event()

    def write(writer):
        while not done.is_set():
            acknowledged.append(writer.type_own("We utilize it.", "utilize", "use")["id"])

    with ThreadPoolExecutor() as pool:
        writing = [pool.submit(write, admin.add_writer(f"busy {n}")) for n in range(2)]
        try:
            eventually(lambda: acknowledged)
            before = set(acknowledged)
            back_up(settings, file)
            assert len(acknowledged) > len(before)
        finally:
            done.set()
        assert not any(future.exception() for future in writing)
    # The new install is running, and its page has been opened.
    with closing(Services(empty, engine)) as restored, local_client(restored) as new:
        Actor(new).suggest(TEXT, "obtain")
        restore(empty, file)
        then, now = read_back(client, token), read_back(new, token)
        assert (
            before
            <= {choice["id"] for choice in now["/admin/choices"]}
            <= {choice["id"] for choice in then["/admin/choices"]}
        )
        assert [now[path] for path in now if "admin" not in path] == [
            then[path] for path in then if "admin" not in path
        ]
        expected = suggestions(Actor(client, token))
        assert suggestions(Actor(new, token)) == expected
        assert expected[0][0] == "v1"
        Actor(new, ADMIN_TOKEN).add_writer("next").type_own(TEXT, "obtain", "get")


def test_the_number_of_a_deleted_choice_is_not_used_again(local, settings, empty, engine, file):
    local.type_own(TEXT, "obtain", "get")
    local.call("DELETE", "/me/data")
    back_up(settings, file)
    restore(empty, file)
    with closing(Services(empty, engine)) as restored, local_client(restored) as new:
        Actor(new).type_own(TEXT, "obtain", "get")
        with restored.database.begin() as session:
            assert session.scalar(select(func.max(Choice.number))) == 2


def test_nothing_is_overwritten(local, services, settings, file):
    back_up(settings, file)
    local.type_own(TEXT, "obtain", "get")
    with pytest.raises(Conflict, match="exists already"):
        back_up(settings, file)
    with pytest.raises(Conflict, match="has data already"):
        restore(settings, file)
    assert count(services, Choice) == 1


def test_an_older_database_is_saved_without_being_upgraded(settings, elsewhere, file):
    with closing(Database(settings)) as old:
        old.migrate("0002")
        with old.begin() as session:
            session.execute(text("INSERT INTO glossary_entries VALUES (7, NULL, 'a', 'keep', '')"))
        back_up(settings, file)
        with old.begin() as session:
            assert session.scalar(text("SELECT version_num FROM alembic_version")) == "0002"
    restore(elsewhere, file)
    assert all_rows(elsewhere)["glossary_entries"] == ["(7, None, 'a', 'keep', '')"]


def test_a_damaged_or_newer_backup_changes_nothing(services, settings, elsewhere, file, tmp_path):
    back_up(settings, file)
    whole = file.read_bytes()
    with zipfile.ZipFile(file) as archive:
        newer = archive.extract("plainer.db", tmp_path)
    for damaged in (b"", b"text", whole[:-30], whole[:200] + bytes(50) + whole[250:]):
        file.write_bytes(damaged)
        with pytest.raises(InvalidInput, match="damaged"):
            restore(elsewhere, file)
    with closing(sqlite3.connect(newer)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with zipfile.ZipFile(file, "w") as archive:
        archive.write(newer, "plainer.db")
    with pytest.raises(Conflict, match="newer Plainer"):
        restore(elsewhere, file)
    assert list(elsewhere.data_dir.iterdir()) == []


def test_the_commands_carry_the_ppdb_table_too(admin, settings, elsewhere, file):
    admin.add_writer("ann")
    settings.ppdb_table.write_bytes(b"pairs")
    assert "no database" in plainer(elsewhere, "backup", file).stderr
    assert plainer(settings, "backup", file).stdout.startswith("3 rows are saved")
    assert plainer(elsewhere, "restore", file).stdout == "3 rows are restored.\n"
    assert elsewhere.ppdb_table.read_bytes() == b"pairs"
