"""The writers here are simulated."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
from sqlalchemy import select, update

from app.benchmarks.retraining import fill_log
from app.database import utcnow
from app.jobs import lifecycle
from app.jobs.tables import Job
from app.learning import forgetting, iteration, log, usage
from app.learning.tables import RankerVersion, ShownList, Vote
from app.worker.schedule import tick
from ml.trees import Trees
from tests.support import (
    PLAINER,
    count,
    environment,
    eventually,
    get_job,
    plainer,
    retrain,
    sensible,
)

TEXT = "You must obtain a permit."


def perverse(good, chance):
    return int(np.argmin(good))


def live(actor):
    return actor.suggest(TEXT, "obtain")["model"]


def work_off_queue(services):
    services.queue.handler = lambda job_id: iteration.run(services, job_id)
    while task := services.queue.huey.dequeue():
        services.queue.huey.execute(task)


def jobs(services):
    with services.database.begin() as session:
        return [(job.trigger, job.status) for job in session.scalars(select(Job).order_by(Job.id))]


@pytest.fixture
def promoted(services):
    fill_log(services, 400, sensible)
    job = retrain(services)
    assert job.status == "promoted", job.reason
    return job


def test_the_schedule_promotes_a_model_unattended(services, local):
    fill_log(services, 400, sensible)
    tick(services, utcnow())
    assert jobs(services) == []
    tomorrow = utcnow() + timedelta(days=1, minutes=1)
    for _ in range(2):
        tick(services, tomorrow)
        work_off_queue(services)
    assert jobs(services) == [("schedule", "promoted")]
    assert live(local) == "v1"


def test_enough_new_choices_start_an_iteration_once(services, settings, local):
    settings.retrain_after_choices = 2
    for expected in ([], [("choices", "skipped")], [("choices", "skipped")]):
        local.type_own(TEXT, "obtain", "pick up")
        tick(services, utcnow())
        work_off_queue(services)
        assert jobs(services) == expected


def test_too_little_data_is_skipped_with_the_reason(admin, services):
    started = admin.request("POST", "/admin/iterations")
    assert (started.status_code, started.json()["status"]) == (202, "queued")
    work_off_queue(services)
    job = admin.call("GET", f"/admin/iterations/{started.json()['id']}")
    assert (job["status"], job["reason"]) == (
        "skipped",
        "Too little data: 0 of 40 lists have a chosen suggestion.",
    )


def test_a_worse_model_is_rejected_but_kept(services, admin):
    fill_log(services, 400, perverse)
    job = admin.call("GET", f"/admin/iterations/{retrain(services).id}")
    assert job["status"] == "rejected"
    assert job["scores"]["general_new"] < job["scores"]["general_live"]
    assert live(admin) == "shipped"
    admin.call("POST", "/admin/rankers/1/promote")
    assert live(admin) == "v1"


def test_rollback_and_an_empty_start(promoted, admin):
    admin.call("POST", "/admin/rankers/empty")
    assert len(admin.words(TEXT, "obtain")) == 10
    for expected in ("v2", "v1"):
        assert live(admin) == expected
        admin.call("POST", "/admin/rankers/rollback")
    assert live(admin) == "shipped"
    assert admin.request("POST", "/admin/rankers/rollback").status_code == 409


def test_with_nothing_new_a_rolled_back_model_does_not_return(promoted, admin, services):
    admin.call("POST", "/admin/rankers/rollback")
    assert retrain(services).status == "skipped"
    assert live(admin) == "shipped"


def test_held_out_choices_are_later_and_share_no_sentence():
    later = usage.Tally(None, [1, 2, 3, 4, 1, 4]).latest_sentences(0.25)
    assert later.tolist() == [False, False, False, True, False, True]


def test_two_triggers_at_once_run_one_job(services):
    fill_log(services, 100, sensible)
    with ThreadPoolExecutor(4) as pool:
        ids = {job.id for job in pool.map(lambda name: iteration.start(services, name), "abcd")}
        assert len(ids) == 1
        list(pool.map(lambda job_id: iteration.run(services, job_id), [*ids] * 4))
    assert (count(services, Job), count(services, RankerVersion)) == (1, 1)


def test_a_retrain_killed_halfway_leaves_the_live_model_and_runs_again(
    promoted, services, settings, admin
):
    before = admin.words(TEXT, "obtain")
    with services.database.begin() as session:  # computing features again keeps the job busy
        session.execute(update(ShownList).values(signature="older"))
    job = lifecycle.submit(services.database, iteration.KIND, "", "test")
    with subprocess.Popen([*PLAINER, "retrain"], env=environment(settings)) as child:
        eventually(lambda: get_job(services, job.id).status == "running")
        child.kill()
    assert (live(admin), admin.words(TEXT, "obtain")) == ("v1", before)
    assert count(services, RankerVersion) == 1
    assert lifecycle.sweep(services.database, utcnow()) == []
    assert lifecycle.sweep(services.database, utcnow() + 2 * lifecycle.LEASE) == [job.id]


def test_a_job_that_lost_its_lease_changes_nothing_and_fails_in_the_end(services):
    job, committed = lifecycle.submit(services.database, iteration.KIND, "", "test"), []

    def stall(*_):
        lifecycle.sweep(services.database, utcnow() + 2 * lifecycle.LEASE)
        return lifecycle.Outcome("promoted", "", commit=lambda *_: committed.append(True))

    for _ in range(3):
        lifecycle.run(services.database, job.id, stall)
    assert (get_job(services, job.id).status, committed) == ("failed", [])


def test_a_ranker_that_learned_from_deleted_data_goes_even_with_no_successor(
    promoted, services, local
):
    with services.database.begin() as session:
        for user_id in session.scalars(select(Vote.user_id).distinct()).all():
            forgetting.forget(session, user_id)
    assert live(local) == "v1"
    assert "withdrawn" in retrain(services).reason
    assert live(local) == "shipped"


def test_after_an_upgrade_features_are_computed_again_from_the_log(promoted, services, local):
    with services.database.begin() as session:
        for user_id in session.scalars(select(Vote.user_id).distinct()).all():
            forgetting.forget(session, user_id)
    shown = local.suggest(TEXT, "obtain")
    local.choose(shown, "accept", "get")
    with services.database.begin() as session:
        evidence = session.get(ShownList, shown["id"]).evidence
        session.execute(update(ShownList).values(signature="older", evidence=b""))
        session.execute(update(RankerVersion).values(signature="older", must_forget=False))
    assert live(local) == "shipped"
    tick(services, utcnow())
    work_off_queue(services)
    assert jobs(services)[-1] == ("upgrade", "skipped")
    with services.database.begin() as session:
        assert session.get(ShownList, shown["id"]).evidence == evidence


def test_lists_and_rankers_with_fewer_features_work_beside_newer_ones(services, local):
    """As the first release stored them."""
    fill_log(services, 400, sensible)
    with services.database.begin() as session:
        for shown in session.scalars(select(ShownList)):
            rows = log.unpack_evidence(shown.evidence, len(shown.candidates))
            shown.evidence = rows[:, : 2 + 87].tobytes()
    first = retrain(services)
    shown = local.suggest(TEXT, "obtain")
    assert shown["model"] == "v1"
    local.choose(shown, "accept", "get")
    assert retrain(services).result["votes"] == first.result["votes"] + 1
    with services.database.begin() as session:
        older, newer = session.scalars(select(RankerVersion.trees).order_by(RankerVersion.id))
    assert Trees.from_bytes(newer).width > Trees.from_bytes(older).width == 87


@pytest.mark.parametrize(("action", "weight"), [("accept", 2), ("own", 1)])
def test_only_a_word_picked_from_the_list_is_corrected_for_position(
    services, local, action, weight
):
    shown = local.suggest(TEXT, "obtain")
    local.choose(shown, action, shown["candidates"][1]["text"])
    with services.database.begin() as session:
        ballots = usage.read_ballots(session, "", services.feature_signature)
    assert usage.tally(ballots, position_bias=1).usage.corrected[1] == weight


def test_the_console_shows_the_curve_and_both_tables(promoted, admin, client):
    page = client.get("/admin", headers={"Authorization": f"Bearer {admin.token}"}).text
    assert "<polyline" in page
    assert f"{promoted.result['new_choices']['ndcg']['shipped']:.2f}" in page
    assert "simulated 1" in page


def test_the_retrain_command(services, settings):
    fill_log(services, 400, sensible)
    assert plainer(settings, "retrain").stdout.startswith("Iteration 1: promoted.")
