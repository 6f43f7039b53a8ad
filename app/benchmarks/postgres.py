"""A throwaway PostgreSQL server on loopback, for tests and benchmarks."""

import os
import secrets
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from app.errors import Unavailable

_ACCOUNT = "postgres"  # the server refuses to run as root


def find_programs() -> Path | None:
    """Debian keeps the server's programs off the PATH."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return next((Path(path).resolve().parent for path in found if path), None)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Postgres:
    def __init__(self, folder: Path) -> None:
        if not (programs := find_programs()):
            raise Unavailable("PostgreSQL was not found. On Debian: apt install postgresql")
        self._programs, self._folder = programs, folder
        self._user = _ACCOUNT if os.geteuid() == 0 else None
        self._port, self._password = free_port(), secrets.token_hex(12)
        if self._user:
            shutil.chown(folder, self._user)
        (folder / "password").write_text(self._password)
        login = ("--username=plainer", "--pwfile=password", "--auth=scram-sha-256")
        self._run("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")

    def _run(self, program: str, *arguments: str, check: bool = True) -> None:
        command = [str(self._programs / program), "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=check, capture_output=True)

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k ''"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def crash(self) -> None:
        """Stop with no checkpoint, so that the next start must recover from the log."""
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)  # it may be down already

    def new_database(self) -> str:
        """The URL of an empty schema, which is far quicker to make and remove than a database."""
        url = f"postgresql://plainer:{self._password}@127.0.0.1:{self._port}/postgres"
        name = f"plainer_{secrets.token_hex(6)}"
        with psycopg.connect(url) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{url}?options=-csearch_path%3D{name}"


@contextmanager
def temporary_postgres(parent: Path | None = None) -> Iterator[Postgres]:
    with TemporaryDirectory(prefix="plainer-postgres-", dir=parent) as folder:
        server = Postgres(Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.crash()
