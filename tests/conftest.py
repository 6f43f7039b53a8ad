import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import socket
from contextlib import closing

import pytest
from hypothesis import settings as hypothesis_settings

from app.benchmarks.sandbox import listening, local_client
from app.factory import create_app
from app.services import Services
from app.settings import Settings
from ml import Engine
from ml.paths import BUNDLED
from ml.resources import Resources
from tests.support import ADMIN_TOKEN, Actor

hypothesis_settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None
)
hypothesis_settings.load_profile("quick")

# A developer's own install must be neither read nor changed. Only its download is shared.
for name in [name for name in os.environ if name.startswith("PLAINER_")]:
    if name != "PLAINER_CACHE_DIR":
        del os.environ[name]


@pytest.fixture(scope="session")
def engine():
    return Engine(cache_size=2000)


@pytest.fixture(scope="session")
def resources():
    return Resources(BUNDLED)


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path / "data", admin_token=ADMIN_TOKEN)


@pytest.fixture
def services(settings, engine):
    with closing(Services(settings, engine)) as services:
        yield services


@pytest.fixture
def client(services):
    with local_client(services) as client:
        yield client


@pytest.fixture
def local(client):
    return Actor(client)


@pytest.fixture
def admin(client):
    return Actor(client, ADMIN_TOKEN)


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def url(services, settings):
    with listening(create_app(services)) as settings.port:
        yield settings.base_url
