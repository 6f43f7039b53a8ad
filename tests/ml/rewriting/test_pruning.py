import pytest

from ml.datasets.pairs import read_written
from ml.rewriting.edits import Editable
from ml.rewriting.listed import inflected
from ml.rewriting.pruning import Pruner
from ml.rewriting.remembered import commonest, memorable, recall
from ml.rewriting.splits import leaves_fragment, splits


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


def test_a_remembered_wording_fits_its_place_and_spares_names():
    taught = Editable("It is an additional fee.")
    wordings = commonest([memorable(taught, *taught.changes("It is an extra fee."))])
    sentence = Editable("Additional forms go to the Additional Needs team.")
    rewritten = [sentence.apply([change]) for change in recall(sentence, wordings)]
    assert rewritten == ["Extra forms go to the Additional Needs team."]


def test_splits_are_proposed_at_joins():
    sentence = Editable("The office is shut today, but the line is open.")
    assert [sentence.apply([change]) for change in splits(sentence)] == [
        "The office is shut today. But the line is open."
    ]


@pytest.mark.parametrize(
    ("source", "draft", "is_fragment"),
    [
        ("The shop is shut, but lines are open.", "The shop is shut. But lines are open.", 0),
        ("The form is long and must be signed.", "The form is long. It must be signed.", 0),
        ("We use a test, which finds the virus.", "We use a test. This finds the virus.", 0),
        ("Rice, oats, and beans grow here.", "Rice, oats. Beans grow here.", 1),
        ("It lists the costs and uses of it.", "It lists the costs. It uses of it.", 1),
        ("It says that we tried and did not win.", "It says that we tried. It did not win.", 1),
        ("Bring: a card; a bill; a form is given.", "Bring: a card; a bill. A form is given.", 1),
        ("Tea is hot, as well as red.", "Tea is hot. This is because well as red.", 1),
        ("We left at six, as it was dark.", "We left at six. This is because it was dark.", 0),
        ("It is harm for which pay is due.", "It is harm. Pay is due.", 1),
    ],
)
def test_a_split_must_leave_two_whole_sentences(source, draft, is_fragment):
    sentence = Editable(source)
    assert leaves_fragment(sentence, *sentence.changes(draft)) == is_fragment


def test_a_wrong_change_is_undone_and_a_right_one_kept(pruner):
    source = "Approximately ten ships sheltered in the bay."
    versions = pruner.prune(source, ["About ten cars sheltered in the bay."], lambda _: True)
    assert versions[0] == "About ten ships sheltered in the bay."


def test_a_change_that_breaks_a_rule_costs_only_itself(pruner):
    source = "The physician will notify you prior to the visit."
    (best, *_) = pruner.prune(source, [], lambda version: "physician" in version)
    assert "physician" in best
    assert "before" in best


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
    proposed = [*recall(sentence, {"extremely large": ["very large"]}), *splits(sentence)]
    assert len(proposed) == 2
    for change in proposed:
        assert [found.gist for found in sentence.changes(sentence.apply([change]))] == [change.gist]


def test_a_split_takes_up_the_sentences_own_pronoun():
    sentence = Editable("She was born in Leeds and studied law in York.")
    assert [sentence.apply([change]) for change in splits(sentence)] == [
        "She was born in Leeds. She studied law in York."
    ]
