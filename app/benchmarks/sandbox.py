"""A throwaway install, so that a measurement never touches real data or ships a model."""

import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from fastapi.testclient import TestClient

from app.factory import create_app
from app.services import Services
from app.settings import Settings
from ml import Engine


@contextmanager
def sandbox(engine: Engine | None) -> Iterator[Services]:
    with TemporaryDirectory(prefix="plainer-") as folder:
        settings = Settings(
            data_dir=Path(folder), database_url=None, public_url=None, host="127.0.0.1"
        )
        with closing(Services(settings, engine)) as services:
            yield services


def local_client(services: Services) -> TestClient:
    return TestClient(create_app(services), base_url="http://localhost", client=("127.0.0.1", 1))


@contextmanager
def listening(app: FastAPI) -> Iterator[int]:
    """Serve on a free loopback port, for a browser."""
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield listener.getsockname()[1]
    finally:
        server.should_exit = True
        thread.join()
