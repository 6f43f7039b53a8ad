"""A small install with something in every table. Its writers are simulated.

To keep a database for later releases to open: python -m tests.app.storage.office NAME
"""

import gzip
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from app.benchmarks.sandbox import local_client
from app.services import Services
from app.settings import Settings
from tests.app.documents.samples import leaflet
from tests.app.studies.crowd import HARD, Worker, create_study
from tests.support import ADMIN_TOKEN, Actor, finish_jobs, retrain

RELEASES = Path(__file__).with_name("releases")
PASSWORD = "correct horse battery"
SENTENCES = [f"At café {n} they will {word} it 🙂." for n, word in enumerate(HARD)]


def furnish(client, services):
    """Returns the first writer's token."""
    admin = Actor(client, ADMIN_TOKEN)
    ann = Actor(client)
    ann.token = admin.call("POST", "/admin/users", {"name": "ann", "password": PASSWORD})["token"]
    client.post("/api/v1/login", json={"name": "nobody", "password": PASSWORD})
    for writer in (ann, admin.add_writer("bo"), admin.add_writer("cy")):
        writer.type_own("We obtain a permit.", "obtain", "pick up")
        for sentence, word in zip(SENTENCES, HARD, strict=True):
            shown = writer.suggest(sentence, word)
            writer.choose(shown, "accept", shown["candidates"][1]["text"])
    services.settings.retrain_min_lists = 4
    model = retrain(services).result["model"]
    admin.call("POST", f"/admin/rankers/{model[1:]}/promote")
    admin.call("POST", "/admin/glossary", {"term": "levy", "action": "explain", "text": "a tax"})
    ann.call("POST", "/glossary", {"term": "reside", "action": "replace", "text": "stay"})
    for name, content in (("leaflet.docx", leaflet()), ("note.md", b"# Rules\r\n\r\nUtilize it.")):
        ann.call("POST", "/documents/upload", content=content, params={"name": name})
    ann.call("POST", "/rewrites", {"text": "The cat 🙂 is big.", "grade": 12})
    finish_jobs(services)
    (task,) = create_study(admin)["tasks"]
    Worker(client, task).start().submit(comment="Fine.", country="Kenya")
    return ann.token


def read_back(client, token):
    """What the writer and the admin can see of their data, by its address."""
    ann, admin = Actor(client, token), Actor(client, ADMIN_TOKEN)
    seen = {path: ann.call("GET", path) for path in ("/me", "/glossary", "/documents")}
    for document in seen["/documents"]:
        path = f"/documents/{document['id']}"
        seen[path] = ann.call("GET", path)
        seen[f"{path}/file"] = ann.request("GET", f"{path}/file").content.hex()
    for path in ("users", "words", "glossary", "iterations/1", "studies/1"):
        seen[f"/admin/{path}"] = admin.call("GET", f"/admin/{path}")
    for path in ("par4sim", "studies/1/submissions.csv", "studies/1/votes.tsv"):
        seen[f"/admin/{path}"] = sorted(admin.request("GET", f"/admin/{path}").text.splitlines())
    seen["/admin/choices"] = admin.lines("/admin/choices")
    seen["/me/data"] = sorted(ann.lines("/me/data"), key=json.dumps)
    return seen


def keep_release(name):
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=folder, database_url=None, admin_token=ADMIN_TOKEN)
        with closing(Services(settings)) as services, local_client(services) as client:
            token = furnish(client, services)
            record = {"token": token, "seen": read_back(client, token)}
        with closing(sqlite3.connect(settings.sqlite_file)) as connection:
            connection.execute("VACUUM")
        files = {"db": settings.sqlite_file.read_bytes(), "json": json.dumps(record).encode()}
    RELEASES.mkdir(exist_ok=True)
    for suffix, content in files.items():
        (RELEASES / f"{name}.{suffix}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    keep_release(sys.argv[1])
