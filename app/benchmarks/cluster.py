"""Real `plainer` processes on loopback, around one throwaway install."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from app.benchmarks.postgres import free_port, temporary_postgres
from app.errors import Unavailable
from app.settings import Settings

# -P keeps a folder called "app" in the working directory from being imported.
PLAINER = (sys.executable, "-P", "-m", "app")
_PATIENCE_SECONDS = 600  # a first start downloads the base models


class Process:
    def __init__(self, arguments: list[str], environment: Mapping[str, str], log: Path) -> None:
        self._command, self._environment, self.log = [*PLAINER, *arguments], environment, log
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(
                self._command, env=self._environment, stdout=log, stderr=log
            )

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()

    def stop(self) -> int:
        """SIGTERM. Returns the exit status."""
        self.child.terminate()
        return self.child.wait(_PATIENCE_SECONDS)

    def megabytes(self) -> float:
        return psutil.Process(self.child.pid).memory_info().rss / 1e6

    def peak_megabytes(self) -> float:
        """Linux only."""
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def wait_until(self, check: Callable[[], object]) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not check():
            if self.child.poll() is not None or time.monotonic() > deadline:
                raise Unavailable(f"A process ended or hung. Its log: {self.log.read_text()}")
            time.sleep(0.2)


class Web(Process):
    def __init__(self, arguments: list[str], environment: Mapping[str, str], log: Path) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        super().__init__([*arguments, "--port", str(self.port)], environment, log)

    def answers(self, path: str) -> bool:
        with suppress(httpx.TransportError):
            return self.client.get(path).is_success
        return False

    def wait_until_ready(self) -> None:
        self.wait_until(lambda: self.answers("/readyz"))


class Cluster:
    """`settings` become PLAINER_ variables. Of the user's own, only the models are kept."""

    def __init__(self, folder: Path, stack: ExitStack, **settings: object) -> None:
        self._folder, self._stack, self._started = folder, stack, 0
        own, self.admin_token = Settings(), secrets.token_urlsafe()
        chosen = {
            "cache_dir": own.cache_dir,
            "models_dir": own.models_dir,
            "data_dir": folder / "data",
            "admin_token": self.admin_token,
            "retrain_schedule": "off",
            "retrain_after_choices": 0,
            "database_url": None,
            **settings,
        }
        self.settings = Settings.model_validate(chosen)
        self.environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith("PLAINER_")},
            **{f"PLAINER_{k.upper()}": str(v) for k, v in chosen.items() if v is not None},
        }

    def _log(self) -> Path:
        self._started += 1
        return self._folder / f"{self._started}.log"

    def web(self, *arguments: str) -> Web:
        web = Web(list(arguments or ("serve", "--no-worker")), self.environment, self._log())
        self._stack.callback(web.kill)
        self._stack.callback(web.client.close)
        return web

    def run(self, *arguments: str) -> Process:
        process = Process(list(arguments), self.environment, self._log())
        self._stack.callback(process.kill)
        return process


@contextmanager
def temporary_cluster(**settings: object) -> Iterator[Cluster]:
    with TemporaryDirectory(prefix="plainer-") as folder, ExitStack() as stack:
        yield Cluster(Path(folder), stack, **settings)


@contextmanager
def postgres_cluster() -> Iterator[Cluster]:
    with (
        temporary_postgres() as server,
        temporary_cluster(database_url=server.new_database()) as cluster,
    ):
        yield cluster
