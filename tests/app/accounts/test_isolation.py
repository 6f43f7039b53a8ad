"""Every route and page is tried with another writer's ids, so a new one cannot be forgotten."""

import re
import uuid

from sqlalchemy import select

from app.factory import _PAGES
from app.tables import metadata
from tests.deployment.ledger import document
from tests.support import Actor, span

SECRET = "zanzibar"
TEXT = f"The {SECRET} office must obtain a permit."


def rows_of(services, user_id):
    with services.database.begin() as session:
        return {
            name: sorted(map(repr, session.execute(select(table).filter_by(user_id=user_id))))
            for name, table in metadata.tables.items()
            if "user_id" in table.c
        }


def test_no_writer_can_read_or_change_anothers_data(client, admin, services):
    account = admin.call("POST", "/admin/users", {"name": "ann"})
    ann, eve = Actor(client, account["token"]), admin.add_writer("eve")
    shown = ann.suggest(TEXT, "obtain")
    choice = ann.choose(shown, "own", f"{SECRET} up")
    ann.call("POST", "/glossary", {"term": "obtain", "action": "replace", "text": SECRET})
    upload = {"params": {"name": f"{SECRET}.txt"}, "content": TEXT.encode()}
    hers = {
        "list_id": ann.suggest(TEXT, "permit")["id"],
        "document_id": ann.call("POST", "/documents/upload", **upload)["id"],
        "entry_id": ann.call("GET", "/glossary")[0]["id"],
        "rewrite_id": ann.call("POST", "/rewrites", {"text": TEXT})["id"],
    }
    assert SECRET in ann.words("We obtain it.", "obtain")
    before = rows_of(services, account["id"])

    paths = client.get("/openapi.json").json()["paths"]
    routes = [(method.upper(), path) for path in paths for method in paths[path]]
    routes += [("GET", route.path) for module in _PAGES for route in module.router.routes]
    save = {"version": 1, "content": document("Mine now.")}
    asker = Actor(client, eve.token, base="")
    tried = set()
    for method, path in routes:
        names = set(re.findall(r"\{(\w+)\}", path))
        if path.startswith(("/api/v1/admin", "/admin", "/api/v1/tasks", "/tasks", "/join")):
            continue  # test_access.py and test_study.py guard these
        if names or method == "GET":
            reply = asker.request(method, path.format(**hers), save if method == "PUT" else None)
            assert SECRET not in reply.text, path
            assert not names or reply.status_code == 404, path
            tried |= names
    assert tried == set(hers)

    new = {"name": "a", "content": document("Mine.")}
    for path, body, status in (
        ("/choices", {**choice, "action": "undo"}, 404),
        ("/choices", {**choice, "id": str(uuid.uuid4())}, 404),
        ("/documents", {**new, "copy_of": hers["document_id"]}, 404),
        ("/documents", {**new, "id": hers["document_id"]}, 409),
        ("/suggest", span("We obtain it.", "obtain"), 200),
    ):
        reply = eve.request("POST", path, body)
        assert (reply.status_code, SECRET in reply.text) == (status, False), path
    # A choice's id is its writer's own, so using hers neither blocks nor replaces anything.
    eve.call("POST", "/choices", {**choice, "suggestion_id": reply.json()["id"], "text": "win"})
    eve.call("DELETE", "/me/data")
    assert rows_of(services, account["id"]) == before
