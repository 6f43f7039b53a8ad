import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from app.benchmarks import postgres as postgres_server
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

# The tests that run on SQLite and again on PostgreSQL.
STORING = "accounts documents/test_routes.py glossary learning rewriting storage studies".split()


def pytest_addoption(parser):
    parser.addoption(
        "--require-tools", action="store_true", help="fail, not skip, without PostgreSQL or Compose"
    )
    parser.addoption("--examples", type=int, default=5, help="for each route, by Schemathesis")
    parser.addoption("--kills", type=int, default=2, help="of each process, in the crash test")


def pytest_generate_tests(metafunc):
    path = metafunc.definition.path
    is_storing = any(path.is_relative_to(Path(__file__).parent / "app" / name) for name in STORING)
    if (is_storing or path.name == "test_crashes.py") and "database_url" in metafunc.fixturenames:
        metafunc.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def engine():
    return Engine(cache_size=2000)


@pytest.fixture(scope="session")
def masked_lm(engine):
    return engine._masked_lm


@pytest.fixture(scope="session")
def resources():
    return Resources(BUNDLED)


@pytest.fixture(scope="session")
def postgres(pytestconfig):
    if not (postgres_server.find_programs() or pytestconfig.getoption("require_tools")):
        pytest.skip("PostgreSQL is not installed")
    with postgres_server.temporary_postgres() as server:
        yield server


@pytest.fixture
def database_url(request):
    on_postgres = getattr(request, "param", "sqlite") == "postgres"
    return request.getfixturevalue("postgres").new_database() if on_postgres else None


@pytest.fixture
def settings(tmp_path, database_url):
    return Settings(data_dir=tmp_path / "data", database_url=database_url, admin_token=ADMIN_TOKEN)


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
    return postgres_server.free_port()


@pytest.fixture
def url(services, settings):
    with listening(create_app(services)) as settings.port:
        yield settings.base_url
