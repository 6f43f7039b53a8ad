import pytest

from ml.datasets.pairs import read_written
from ml.rewriting.edits import Editable
from ml.rewriting.listed import inflected
from ml.rewriting.pruning import Pruner
from ml.rewriting.remembered import commonest, memorable, recall


@pytest.fixture(scope="module")
def pruner(resources, masked_lm):
    return Pruner(resources, masked_lm)


def test_all_of_a_drafts_changes_give_the_draft_and_none_the_source():
    for source, draft, _ in read_written(held_out=True):
        sentence = Editable(source)
        assert sentence.apply([]) == source
        assert Editable(sentence.apply(sentence.changes(draft))).words == Editable(draft).words


def test_one_change_brings_its_article_and_its_capital():
    sentence = Editable("We need an additional form, and applicants sign it.")
    article, split = sentence.changes("We need a new form. Applicants sign it.")
    assert sentence.apply([article]) == "We need a new form, and applicants sign it."
    assert sentence.apply([split]) == "We need an additional form. Applicants sign it."


def test_an_article_stays_with_a_word_whose_change_is_undone():
    sentence = Editable("Select an account.")
    verb, _ = sentence.changes("Pick a name.")
    assert sentence.apply([verb]) == "Pick an account."


def test_a_remembered_wording_fits_its_place_and_spares_names():
    taught = Editable("It is an additional fee.")
    wordings = commonest([memorable(taught, *taught.changes("It is an extra fee."))])
    sentence = Editable("Additional forms go to the Additional Needs team.")
    rewritten = [sentence.apply([change]) for change in recall(sentence, wordings)]
    assert rewritten == ["Extra forms go to the Additional Needs team."]


def test_a_wrong_change_is_undone_and_a_right_one_kept(pruner):
    source = "Approximately ten ships sheltered in the bay."
    versions = pruner.prune(source, ["About ten cars sheltered in the bay."], lambda _: True)
    assert versions[0] == "About ten ships sheltered in the bay."


def test_a_change_that_breaks_a_rule_costs_only_itself(pruner):
    source = "The physician will notify you prior to the visit."
    (best, *_) = pruner.prune(source, [], lambda version: "physician" in version)
    assert "physician" in best
    assert "before" in best


def test_a_drafts_full_stop_is_not_taken(pruner):
    source = "The shop is shut, but lines are open."
    assert pruner.prune(source, ["The shop is shut. But lines are open."], bool) == []


def test_a_term_is_not_broken_up(pruner):
    source = "The central bank raised rates."
    assert pruner.prune(source, ["The main bank raised rates."], lambda _: True) == []


def test_two_changes_do_not_bring_the_same_word(pruner):
    (best, *_) = pruner.prune("The terms may be altered, modified or waived.", [], bool)
    assert best.count("changed") == 1


def test_the_sentence_decides_between_the_senses_of_a_word(pruner):
    def confidence(source):
        found = pruner.confidences(Editable(source), [])
        return next(value for change, value in found.items() if change.words == ["carried", "out"])

    plan = confidence("The team executed the plan without delay.")
    assert confidence("The king executed the traitor without delay.") < plan - 0.1


def test_capitals_are_left_alone(pruner):
    source = "ALL INFORMATION IS PROVIDED WITHOUT WARRANTY."
    assert pruner.prune(source, ["ALL INFORMATION IS given WITHOUT WARRANTY."], bool) == []


@pytest.mark.parametrize(
    ("entry", "form", "wordings"),
    [
        (("consist of", "v", "be made up of"), "consists of", {"is made up of"}),
        (("consist of", "v", "be made up of"), "consisted of", set()),  # was, or were?
        (("be employed by", "v", "be paid by"), "were employed by", {"were paid by"}),
        (("be able to", "v", "can"), "is able to", set()),
        (("commence", "v", "begin"), "commenced", {"began", "begun"}),
        (("place of residence", "n", "home"), "places of residence", {"homes"}),
        (("in the course of", "f", "during"), "in the course of", {"during"}),
    ],
)
def test_a_listed_wording_takes_the_form_of_what_it_replaces(entry, form, wordings):
    assert {new for old, new in inflected(*entry) if old == form} == wordings


def test_a_change_is_scored_in_the_form_that_it_was_labelled_in():
    sentence = Editable("She left an extremely large tip, but she did not stay for long.")
    (change,) = recall(sentence, {"extremely large": ["very large"]})
    assert [found.gist for found in sentence.changes(sentence.apply([change]))] == [change.gist]


def test_a_near_synonym_needs_more_confidence_than_a_safe_swap(pruner, monkeypatch):
    source = "The respondents purchased it."
    changes = Editable(source).changes("The people purchased it.")
    changes += Editable(source).changes("The respondents bought it.")
    for change, versions in zip(changes, ([], ["The respondents bought it."]), strict=True):
        monkeypatch.setattr(pruner, "confidences", lambda *_, change=change: {change: 0.8})
        assert pruner.prune(source, [], bool) == versions
