from datetime import timedelta

import pytest
from sqlalchemy import select

from app.database import utcnow
from app.jobs.tables import Job
from app.rewriting.order import Order
from app.rewriting.tables import LongRewrite, RewrittenSentence
from app.worker import schedule
from tests.app.rewriting.texts import EASY, HARD
from tests.support import count, finish_jobs

QUICK = {"text": f"{EASY} {EASY} {EASY}", "grade": 12}


def start(actor, body=QUICK):
    reply = actor.request("POST", "/rewrites", body)
    assert (reply.status_code, reply.json()["status"]) == (202, "queued")
    return f"/rewrites/{reply.json()['id']}"


def stored(services):
    return count(services, LongRewrite), count(services, RewrittenSentence)


@pytest.fixture
def before_each_sentence(monkeypatch):
    """Call back with how many the worker has begun."""

    def watch(callback):
        begun, rewrite = [], Order.rewrite

        def watched(order, *arguments):
            begun.append(callback(len(begun)))
            return rewrite(order, *arguments)

        monkeypatch.setattr(Order, "rewrite", watched)
        return begun

    return watch


def test_a_job_gives_what_one_request_would(local, services, settings):
    local.call("POST", "/glossary", {"term": "notify", "action": "keep"})
    body = {"text": f"🙂\n\n{EASY} {HARD[0]}", "grade": 5, "offsets": "utf16"}
    expected = local.call("POST", "/rewrite", body)
    settings.max_rewrite_chars = 10
    path = start(local, body)
    finish_jobs(services)
    job = local.call("GET", path)
    assert (job["status"], job["done"], job["total"]) == ("done", 2, 2)
    assert {name: job[name] for name in expected} == expected
    assert local.call("GET", f"{path}?skip=1")["sentences"] == expected["sentences"][1:]
    assert local.call("GET", "/rewrites") == [job | {"sentences": [], "text": None}]


def test_progress_shows_and_a_cancel_stops_the_work(local, services, before_each_sentence):
    path = start(local)

    def look_then_cancel(begun):
        job = local.call("GET", path)
        if begun:
            local.call("DELETE", path)
        return job["status"], job["done"], job["total"], len(job["sentences"]), job["text"]

    seen = before_each_sentence(look_then_cancel)
    finish_jobs(services)
    assert seen == [("running", 0, 3, 0, None), ("running", 1, 3, 1, None)]
    assert stored(services) == (0, 0)
    assert local.request("GET", path).status_code == 404
    with services.database.begin() as session:
        assert session.scalars(select(Job.status)).all() == ["cancelled"]


def test_a_killed_job_goes_on_where_it_stopped(local, services, before_each_sentence, monkeypatch):
    def die_once(begun):
        if begun == 2 and not deaths:
            deaths.append(begun)
            raise SystemExit

    path, deaths = start(local), []
    begun = before_each_sentence(die_once)
    with pytest.raises(SystemExit):
        finish_jobs(services)
    schedule.tick(services, utcnow() + timedelta(minutes=2))
    finish_jobs(services)
    assert (local.call("GET", path)["text"], len(begun)) == (QUICK["text"], 3)


def test_a_job_is_its_writers_alone(admin, services, settings):
    settings.max_rewrite_jobs = 1
    ann, bo = admin.add_writer("ann"), admin.add_writer("bo")
    path = start(ann)
    assert ann.request("POST", "/rewrites", QUICK).status_code == 429
    for other in (bo, admin):
        assert [other.request(method, path).status_code for method in ("GET", "DELETE")] == [
            404
        ] * 2
        assert other.call("GET", "/rewrites") == other.lines("/me/data") == []
    assert admin.request("GET", "/admin/iterations/1").status_code == 404
    start(bo)
    finish_jobs(services)
    start(ann)


@pytest.mark.parametrize("way", ["delete", "learning off", "age"])
def test_the_text_is_exported_and_does_not_stay(local, services, settings, way):
    settings.retrain_schedule = "off"
    start(local)
    finish_jobs(services)
    schedule.tick(services, utcnow() + timedelta(hours=23))
    (record,) = local.lines("/me/data")
    assert (record["source"], len(record["sentences"])) == (QUICK["text"], 3)
    if way == "delete":
        local.call("DELETE", "/me/data")
    elif way == "age":
        schedule.tick(services, utcnow() + timedelta(hours=25))
    else:
        local.call("PATCH", "/me", {"learning": False})
        assert local.request("POST", "/rewrites", QUICK).status_code == 409
        assert local.call("POST", "/rewrite", QUICK)["text"] == QUICK["text"]
    assert stored(services) == (0, 0)
