"""A machine with no network, and a cache that was filled elsewhere."""

from contextlib import closing

import pytest

from app.benchmarks.sandbox import local_client
from app.engines import prepare_to_serve
from app.services import Services
from ml.neural.prepare import prepare_all
from tests.support import Actor, eventually


@pytest.fixture
def copy_cache(settings, tmp_path, monkeypatch):
    """Takes the number of converted models to bring. The one for words is first."""
    folders = prepare_all(settings.cache_dir, settings.models_dir)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    settings.cache_dir = tmp_path / "cache"
    (settings.cache_dir / "converted").mkdir(parents=True)

    def copy(count=None):
        for folder in folders[:count]:
            (settings.cache_dir / "converted" / folder.name).symlink_to(folder)

    return copy


def test_the_converted_folder_is_all_that_it_needs(settings, copy_cache):
    copy_cache()
    assert prepare_to_serve(settings)[1] is None


def test_with_an_older_releases_cache_it_serves_words_and_says_what_is_off(settings, copy_cache):
    copy_cache(1)
    with closing(Services(settings)) as services:
        services.prepare_to_serve()
        with local_client(services) as client:
            eventually(lambda: client.get("/readyz").is_success)
            assert "Could not download" in (warning := client.get("/readyz").json()["warning"])
            assert Actor(client).words("We utilize it.", "utilize")[0] == "use"
            refusal = Actor(client).request("POST", "/rewrite", {"text": "We utilize it."})
    assert (refusal.status_code, refusal.json()["error"]["message"]) == (503, warning)
