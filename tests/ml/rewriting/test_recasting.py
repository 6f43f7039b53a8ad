import pytest

from ml.datasets.pairs import read_recast
from ml.rewriting.splitting import is_split_of
from ml.rewriting.tightening import tighten

BRIDGE = "The bridge, which opened in 1932 (a leap year), spans the bay and carries trains."


@pytest.mark.parametrize(
    ("draft", "is_split"),
    [
        ("The bridge opened in 1932 (a leap year). It spans the bay. It carries trains.", True),
        (
            "The bridge opened in 1932 (a leap year). The bridge spans the bay and carries trains.",
            True,
        ),
        ("The bridge opened in 1932 (a leap year). It spans the bay.", False),
        (
            "The bridge opened in 1932 (a leap year). It spans the bay and carries old trains.",
            False,
        ),
        ("The bridge opened in 1932 (a leap year. It) spans the bay and carries trains.", False),
        ("The bridge opened in 1932 (a leap year). It spans the bay. Carries trains.", False),
        (BRIDGE, False),
        ("", False),
    ],
)
def test_a_split_has_every_word_of_its_source_and_no_other(draft, is_split):
    assert is_split_of(BRIDGE, draft) == is_split


@pytest.mark.parametrize(
    ("draft", "kept"),
    [
        ("But the town decided in secret to cut the cost of the bus.", "But decided to"),
        ("But the town decided to cut the cost of the bus.", "But"),
        ("But the town decided in secret to cut the bus's cost.", "But decided to"),
        ("However, the town decided in secret. It is to cut the cost of the bus.", "decided"),
        ("", ""),
    ],
)
def test_tightening_keeps_only_changes_that_drop_padding(draft, kept):
    source = "However, the town made a decision in secret in order to cut the cost of the bus."
    wanted = source
    for old, new in (("However,", "But"), ("made a decision", "decided"), ("in order to", "to")):
        wanted = wanted.replace(old, new) if new in kept.split() else wanted
    assert tighten(source, draft) == wanted


def test_a_split_must_not_turn_a_claim_into_a_fact():
    source = "Police believe he fled and the car was stolen."
    assert not is_split_of(source, "Police believe he fled. The car was stolen.")
    assert is_split_of(source, "Police believe he fled. They believe the car was stolen.")


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("Here are the risks that we accept.", "Here are the risks. We accept them."),
        ("The man at the desk, says it is shut.", "The man at the desk. He says it is shut."),
        ("We fix faults fast and as was agreed.", "We fix faults fast. As was agreed."),
        ("![The leaf is green, and the stem is red.", "The leaf is green. The stem is red."),
    ],
)
def test_a_split_leaves_no_fragment_and_loses_no_limit_or_markup(source, draft):
    assert not is_split_of(source, draft)


def test_tightening_spares_markup_and_a_noun_that_only_looks_like_padding():
    for source in ("![The study is out.", "The results of the study is out."):
        assert tighten(source, "The study is out.") == source


def test_tightening_takes_no_change_that_hangs_on_a_refused_one():
    source = "There are some hooks provided in the folder."
    assert tighten(source, "Some hooks are in the folder.") == source


def test_unseen_sentences_are_split_as_they_were_taught(engine):
    pairs = read_recast("split", held_out=True)[::6]
    splits = set(engine.rewriter.recaster.splits([pair.source for pair in pairs]))
    assert len(splits) >= 0.55 * len(pairs)
    assert len(splits & {pair.target for pair in pairs}) >= 0.7 * len(splits)


def test_a_long_sentence_comes_back_tightened_and_split_with_a_whole_alternative(engine):
    text = "The clinic is located in Dover, and it opens early in order to serve shift workers."
    (sentence,) = engine.rewrite(text, grade=2).sentences
    assert sentence.text.startswith("The clinic is in Dover. It opens early to ")
    assert any(other.text.count(".") == 1 for other in sentence.alternatives)


@pytest.mark.parametrize(
    "source",
    [
        "If the rash spreads or you feel faint, stop the tablets and call your doctor.",
        "Patients who take warfarin and have a history of ulcers should not use this gel.",
        "The kit holds gloves, masks, dressings and a pair of scissors.",
    ],
)
def test_a_condition_a_limit_and_a_list_are_not_split(engine, source):
    assert engine.rewrite(source, grade=2).text.count(".") == 1
