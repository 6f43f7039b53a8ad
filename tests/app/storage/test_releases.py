import gzip
import json
import zipfile
from contextlib import closing

import pytest

from app.backups.archive import restore
from app.benchmarks.sandbox import local_client
from app.services import Services
from tests.app.storage.office import PASSWORD, RELEASES, read_back
from tests.support import Actor, retrain

NAMES = [file.name.removesuffix(".db.gz") for file in sorted(RELEASES.glob("*.db.gz"))]


def without_additions(now, then):
    """A later release may add fields to a reply."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


@pytest.mark.parametrize("release", NAMES)
def test_what_a_release_stored_opens_whole(release, settings, engine, tmp_path):
    database, record = (
        gzip.decompress((RELEASES / f"{release}.{suffix}.gz").read_bytes())
        for suffix in ("db", "json")
    )
    token, then = json.loads(record).values()
    if settings.database_url:
        with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
            archive.writestr("plainer.db", database)
        restore(settings, tmp_path / "backup.zip")
    else:
        settings.data_dir.mkdir()
        settings.sqlite_file.write_bytes(database)
    with closing(Services(settings, engine)) as services, local_client(services) as client:
        assert without_additions(read_back(client, token), then) == then
        ann = Actor(client, token)
        assert ann.words("They reside here.", "reside")[0] == "stay"
        assert ann.words("We obtained it.", "obtained")[:2] == ["got", "picked up"]
        shown = ann.suggest("You may commence work.", "commence")
        assert shown["model"] == "v1"  # what was learned stays live
        ann.choose(shown, "accept", shown["candidates"][0]["text"])
        assert (
            retrain(services).result["votes"] >= 19
        )  # the 18 that were accepted then, and this one
        assert client.post("/api/v1/login", json={"name": "ann", "password": PASSWORD}).is_success
