import gc
from contextlib import closing

import pytest

from app.benchmarks.sandbox import local_client
from app.services import Services
from ml.resources import Resources
from tests.support import Actor, retrain

SENTENCES = [
    "You must obtain a permit.",
    "Please obtain a form at the desk.",
    "Visitors can obtain a badge here.",
    "You may obtain your results on Friday.",
    "Staff should obtain the keys first.",
]
NEW = "Parents can obtain a copy from the office."


@pytest.fixture
def writers(admin):
    return [admin.add_writer(f"writer {n}") for n in range(5)]


def all_type(writers, wording, sentences=SENTENCES[:1]):
    for writer in writers:
        for sentence in sentences:
            writer.type_own(sentence, "obtain", wording)


def test_what_five_writers_type_leads_for_a_sixth_after_a_restart(
    writers, admin, services, settings, engine
):
    all_type(writers, "pick up", SENTENCES)
    sixth = admin.add_writer("sixth")
    assert sixth.words(NEW, "obtain")[0] != "pick up"
    assert retrain(services).status == "skipped"
    with closing(Services(settings, engine)) as restarted, local_client(restarted) as client:
        sixth = Actor(client, sixth.token)
        assert sixth.words(NEW, "obtain")[0] == "pick up"
        assert sixth.words("She obtained a copy last week.", "obtained")[0] == "picked up"


def test_one_or_two_writers_cannot_plant_a_word(writers, local, services):
    all_type(writers[:2], "snaffle", SENTENCES)
    retrain(services)
    assert writers[0].words(NEW, "obtain")[0] == "snaffle"
    assert "snaffle" not in local.words(NEW, "obtain")


def test_a_minority_word_is_offered_but_does_not_lead(writers, admin, local, services):
    all_type(writers[:3], "snaffle")
    for writer in [*writers[3:], admin]:
        writer.choose(writer.suggest(SENTENCES[0], "obtain"), "accept", "get")
    retrain(services)
    assert "snaffle" in local.words(NEW, "obtain")[1:]


@pytest.mark.parametrize("wording", ["fucking get", "see evil.example", "<b>get</b>"])
def test_insults_and_markup_are_never_learned(writers, admin, services, wording):
    all_type(writers, wording)
    retrain(services)
    assert admin.call("GET", "/admin/words") == []
    assert wording not in writers[0].words(NEW, "obtain")


def test_iterations_do_not_pile_up_copies_of_the_dictionary(writers, services):
    def copies_after_an_iteration():
        retrain(services)
        gc.collect()
        return sum(type(thing) is Resources for thing in gc.get_objects())

    all_type(writers[:3], "snaffle")
    assert copies_after_an_iteration() >= copies_after_an_iteration()


def test_an_admins_removal_lasts(writers, admin, local, services):
    all_type(writers, "snaffle")
    retrain(services)
    (word,) = admin.call("GET", "/admin/words")
    admin.call("DELETE", f"/admin/words/{word['id']}")
    retrain(services)
    assert "snaffle" not in local.words(NEW, "obtain")


def test_the_next_iteration_forgets_a_deleted_writers_words(writers, local, services):
    all_type(writers[:3], "snaffle")
    retrain(services)
    assert local.words(NEW, "obtain")[0] == "snaffle"
    writers[0].call("DELETE", "/me/data")
    retrain(services)
    assert "snaffle" not in local.words(NEW, "obtain")


def test_a_writers_own_choice_moves_their_list_at_once_and_nobody_elses(local, admin):
    text = "The work will commence on Monday."
    first, second, *_ = local.words(text, "commence")
    shown = local.suggest(text, "commence")
    local.choose(shown, "accept", second)
    top = local.suggest("Lessons commence at nine.", "commence")["candidates"][0]
    assert (top["text"], "personal" in top["sources"]) == (second, True)
    assert admin.words(text, "commence")[0] == first
    local.choose(shown, "undo")
    assert local.words(text, "commence")[0] == first
