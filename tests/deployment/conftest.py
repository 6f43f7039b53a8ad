import pytest

from app.benchmarks.cluster import temporary_cluster


@pytest.fixture
def cluster(database_url, engine):
    """`engine` has filled the cache, so that no process under test waits for a download."""
    with temporary_cluster(database_url=database_url) as cluster:
        yield cluster
