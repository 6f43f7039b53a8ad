"""The workers here are simulated."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from sqlalchemy import select, update

from app.database import utcnow
from app.learning import iteration
from app.learning.tables import Vote
from app.studies.tables import Assignment
from tests.app.studies.crowd import (
    HARD,
    SANDBOX,
    Worker,
    create_study,
    mturk_query,
    task_url,
    text_for,
)
from tests.support import ADMIN_TOKEN, Actor, plainer, retrain

LIKED = ("get", "start", "live", "buy", "end", "expect")


def counted(services):
    with services.database.begin() as session:
        return session.scalars(select(Vote.counted)).all()


def exported(admin, study):
    content = admin.request("GET", f"/admin/studies/{study['id']}/submissions.csv").content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_three_batches_of_a_study_that_owns_its_ranker(url, services):
    http = httpx.Client(base_url=url, timeout=120)
    admin = Actor(http, ADMIN_TOKEN)
    study = admin.call(
        "POST", "/admin/studies", {"name": "Replication", "platform": "link", "own_ranker": True}
    )
    path, models = f"/admin/studies/{study['id']}", []
    for batch in (1, 2, 3):
        file = f"text\n{text_for(batch)}".encode()
        (task,) = admin.call(
            "POST", f"{path}/batches/upload", content=file, params={"name": "a.csv"}
        )["tasks"]
        for number in range(10):
            worker = Worker(http, task, {"worker": f"secret-id-{number}"}).start()
            for word in HARD:
                shown, _ = worker.replace(
                    word, lambda words: min(words, key=lambda w: (w not in LIKED, len(w)))
                )
                assert len(shown["candidates"]) == 10
            worker.submit(comment="=1+1", country="Kenya")
        models.append(shown["model"])
        job_id = admin.call("POST", f"{path}/close", {})["iteration"]
        assert admin.request("POST", f"{path}/batches", {"texts": [text_for(9)]}).status_code == 409
        iteration.run(services, job_id)
        assert admin.call("GET", f"/admin/iterations/{job_id}")["status"] == "promoted"

    assert models == ["v1", "v2", "v3"]
    assert admin.suggest("We obtain it.", "obtain")["model"] == "shipped"
    assert retrain(services).result["votes"] == 0
    page = Actor(http, ADMIN_TOKEN, base="").request("GET", path).text
    curve = page.split('<polyline points="')[1].split('"')[0]
    assert len(curve.split()) == 3
    rows = exported(admin, study)
    assert (len(rows), len({row["worker"] for row in rows})) == (30, 10)
    assert (rows[0]["comment"], rows[0]["agreement"]) == ("'=1+1", "100.0")
    votes = [
        line.split("\t") for line in admin.request("GET", f"{path}/votes.tsv").text.splitlines()
    ]
    assert [sum(int(row[7]) for row in votes if row[1] == batch) for batch in "123"] == [60] * 3
    assert "secret-id" not in page + str(rows) + str(votes)
    assert (
        "earlier batch" in admin.request("POST", f"{path}/batches", {"texts": [text_for(1)]}).text
    )


def test_racing_workers_never_pass_the_quota_or_go_twice(client, admin):
    (task,) = create_study(admin, "mturk", workers_per_task=3)["tasks"]
    with ThreadPoolExecutor(8) as pool:

        def statuses(queries):
            return sorted(
                pool.map(lambda query: Worker(client, task, query).try_start().status_code, queries)
            )

        assert statuses([mturk_query("same", f"A{n}") for n in range(8)]) == [200] + [409] * 7
        assert statuses([mturk_query(f"W{n}") for n in range(8)]) == [200] * 2 + [409] * 6


def test_an_abandoned_place_is_freed_but_a_submitted_one_is_not(client, admin, services):
    (task,) = create_study(admin, workers_per_task=2)["tasks"]
    done, idle = Worker(client, task).start(), Worker(client, task).start()
    done.submit()
    assert Worker(client, task).try_start().status_code == 409
    with services.database.begin() as session:
        session.execute(update(Assignment).values(held_until=utcnow()))
    assert [Worker(client, task).try_start().status_code for _ in range(2)] == [200, 409]
    assert (
        idle.request("POST", "/submit", {"text": "Late.", "query": idle.query}).status_code == 409
    )
    assert done.request("PUT", "/work", {"text": "Again."}).status_code == 409


def test_a_key_opens_only_its_own_work(client, admin, settings):
    first, second = create_study(admin, "mturk", [text_for(1), text_for(2)])["tasks"]
    ann, bo = (Worker(client, first, mturk_query(name)).start() for name in ("ann", "bo"))
    ann.call("PUT", "/work", {"text": "Ann's work."})
    assert "Ann's" not in Worker(client, first, mturk_query("ann", "guessed")).try_start().text
    assert Worker(client, first, mturk_query("ann")).start().text == "Ann's work."
    assert (
        bo.request("POST", f"/suggestions/{ann.suggest(ann.text, 'obtain')['id']}/seen").status_code
        == 404
    )
    elsewhere = Actor(client, ann.token, f"/api/v1/tasks/{second['id']}")
    assert elsewhere.request("PUT", "/work", {"text": "x"}).status_code == 401
    assert Actor(client, ann.token).request("GET", "/me").status_code == 401


def test_mturk_work_counts_once_accepted_and_until_the_worker_is_excluded(client, admin, services):
    (task,) = create_study(admin, "mturk")["tasks"]
    Worker(client, task, mturk_query("ann")).start().submit()
    assert counted(services) == [False]
    for review, expected in (
        ({"confirm": True}, 1),
        ({"exclude_worker": True}, 0),
        ({"exclude_worker": False}, 1),
    ):
        admin.call("PATCH", "/admin/studies/submissions/1", review)
        assert retrain(services).result["votes"] == expected


def test_anonymous_workers_cannot_plant_a_word(client, admin, services):
    (task,) = create_study(admin)["tasks"]
    for _ in range(3):
        worker = Worker(client, task).start()
        worker.type_own(worker.text, "obtain", "snaffle")
        worker.submit("Changed.")
    retrain(services)
    assert (counted(services), admin.call("GET", "/admin/words")) == ([True] * 3, [])


def test_submit_needs_edits_or_a_comment_and_the_check_rejects_nobody(client, admin):
    study = create_study(admin, attention_check=True)
    careful, careless = (Worker(client, study["tasks"][0]).start() for _ in range(2))
    assert (
        careless.request("POST", "/submit", {"text": careless.text, "query": {}}).status_code == 422
    )
    careless.submit(careless.text, comment="It is plain already.")
    careful.submit(careful.text.replace("blank", careful.text.split("type ")[1].split()[0]))
    assert [(row["attention_passed"], row["confirmed"]) for row in exported(admin, study)] == [
        ("True", "True"),
        ("False", "True"),
    ]


def test_only_task_pages_may_be_framed_and_only_by_the_platform(client, admin):
    def framers(url):
        return (
            client.get(url).headers["Content-Security-Policy"].split("frame-ancestors ")[1].split()
        )

    (task,) = create_study(admin, "mturk")["tasks"]
    assert SANDBOX in framers(task["url"])
    assert all(origin.endswith(".mturk.com") for origin in framers(task["url"]))
    assert framers("/") == framers(create_study(admin)["tasks"][0]["url"]) == ["'none'"]
    query = mturk_query("ann") | {"turkSubmitTo": f"{SANDBOX}.evil.example"}
    assert (
        client.get(task_url(task, query)).status_code
        == Worker(client, task, query).try_start().status_code
        == 422
    )


def test_a_task_link_is_rate_limited(client, admin, settings):
    (task,) = create_study(admin)["tasks"]
    settings.task_requests_per_minute = 2
    assert 429 in [client.get(task["url"]).status_code for _ in range(5)]


def test_lists_can_be_shuffled_for_each_worker(client, admin):
    (task,) = create_study(admin, shuffle=True, own_ranker=True)["tasks"]
    ann, bo = (Worker(client, task).start() for _ in range(2))
    first, again, other = (worker.words(worker.text, "obtain") for worker in (ann, ann, bo))
    assert first == again != other
    assert sorted(first) == sorted(other)


def test_given_spans_are_the_highlights_and_may_nest(client, admin):
    sentence = "#1-1 The civil unrest grew as unrest does."
    rows = [(9, 21, "civil unrest", 2), (15, 21, "unrest", 5), (22, 26, "grew", 1)]
    file = "".join(
        f"H1\t{sentence}\t{a}\t{b}\t{words}\t10\t10\t{n}\t0\t1\t0.1\n" for a, b, words, n in rows
    )
    study = admin.call("POST", "/admin/studies", {"name": "Spans", "platform": "link"})
    (task,) = admin.call(
        "POST",
        f"/admin/studies/{study['id']}/batches/upload",
        content=file,
        params={"name": "a.tsv"},
    )["tasks"]
    worker = Worker(client, task).start()
    highlights = worker.call("POST", "/analyze", {"text": worker.text.replace("The", "Some")})[
        "highlights"
    ]
    assert [(h["start"], h["text"]) for h in highlights] == [(5, "civil unrest"), (11, "unrest")]


@pytest.mark.parametrize(
    ("platform", "parameter"), [("link", "worker"), ("prolific", "PROLIFIC_PID")]
)
def test_the_studys_link_spreads_workers_over_the_tasks(client, admin, platform, parameter):
    study = create_study(admin, platform, [text_for(1), text_for(2)], workers_per_task=1)
    for name, task in zip("ab", study["tasks"], strict=True):
        query = {parameter: name, "SESSION_ID": name}
        assert (
            task["id"]
            in client.get(study["join_url"], params=query, follow_redirects=False).headers[
                "location"
            ]
        )
        Worker(client, task, query).start()
    assert client.get(study["join_url"], params={parameter: "c"}).status_code == 409


def test_the_study_command(settings, tmp_path):
    (tmp_path / "texts.jsonl").write_text(json.dumps({"text": text_for(1)}))
    made = json.loads(
        plainer(settings, "study", "create", "Trial", tmp_path / "texts.jsonl").stdout
    )
    assert made["batches"][0]["places"] == 10
    assert (
        "still open"
        in plainer(settings, "study", "add", made["id"], tmp_path / "texts.jsonl").stderr
    )
