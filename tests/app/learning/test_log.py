import uuid
from datetime import timedelta

from sqlalchemy import select

from app.database import utcnow
from app.learning.tables import Choice, ShownList, Vote
from app.worker.schedule import tick
from tests.support import count, span

TEXT = "You must obtain a permit."


def votes(services):
    with services.database.begin() as session:
        return session.execute(select(Vote.action, Vote.wording)).all()


def test_a_choice_is_stored_once_with_its_list(local, admin):
    shown = local.suggest(f"An unrelated sentence. {TEXT}", "obtain")
    sent = local.choose(shown, "accept", "get")
    local.call("POST", "/choices", sent)
    (record,) = admin.lines("/admin/choices")
    expected = {
        "id": sent["id"],
        "sentence": TEXT,
        "start": 9,
        "end": 15,
        "grade": 6,
        "model": "shipped",
    }
    assert record.items() >= expected.items()
    assert record["candidates"] == [candidate["text"] for candidate in shown["candidates"]]


def test_a_writer_has_one_vote_an_item_and_undo_cancels_it(local, services):
    first = local.choose(local.suggest(TEXT, "obtain"), "accept", "get")
    shown = local.suggest(TEXT, "obtain")
    local.choose(shown, "own", "pick up")
    assert votes(services) == [("own", "pick up")]
    local.choose(shown, "undo")
    local.call("POST", "/choices", first)  # a late repeat must not bring it back
    assert votes(services) == []


def test_bad_choices_are_refused(local, admin, services):
    shown = local.suggest(TEXT, "obtain")

    def status(actor, **changes):
        body = {"id": str(uuid.uuid4()), "suggestion_id": shown["id"], "action": "keep"}
        return actor.request("POST", "/choices", body | changes).status_code

    assert status(local, action="accept", text="never offered") == 422
    assert status(local, action="own", text="  ") == 422
    assert status(local, id="not a uuid") == 422
    assert status(local, suggestion_id="unknown") == 404
    assert status(admin.add_writer("other")) == 404
    assert count(services, Choice) == 0


def test_only_lists_that_were_opened_outlive_a_day(local, services):
    local.call("POST", "/suggest", {**span(TEXT, "obtain"), "prefetch": True})
    opened = local.suggest(TEXT, "obtain")
    local.call("POST", f"/suggestions/{opened['id']}/seen")
    tick(services, utcnow() + timedelta(days=2))
    with services.database.begin() as session:
        assert session.scalars(select(ShownList.id)).all() == [opened["id"]]


def test_with_learning_off_no_text_is_kept(local, services):
    local.suggest(TEXT, "obtain")
    local.call("PATCH", "/me", {"learning": False})
    shown = local.suggest(TEXT, "obtain")
    local.call("POST", f"/suggestions/{shown['id']}/seen")
    local.choose(shown, "own", "pick up")
    assert (count(services, ShownList), count(services, Choice)) == (0, 0)


def test_a_writer_exports_and_deletes_only_their_own_data(admin, services):
    ann, bo = admin.add_writer("ann"), admin.add_writer("bo")
    ann.type_own(TEXT, "obtain", "pick up")
    bo.type_own(TEXT, "obtain", "collect")
    assert [(r["type"], r.get("text")) for r in ann.lines("/me/data")] == [
        ("list", None),
        ("choice", "pick up"),
    ]
    ann.call("DELETE", "/me/data")
    assert ann.lines("/me/data") == []
    assert votes(services) == [("own", "collect")]
