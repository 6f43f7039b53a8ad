import math

import numpy as np
import pytest

from ml.ranking.adaptation import LearnedRanker
from ml.ranking.judged import JudgedLists
from ml.ranking.lambdamart import graded_relevance
from ml.ranking.ndcg import mean_ndcg, vote_gains
from ml.ranking.precedents import precedent_columns
from ml.ranking.retraining import Usage, Verdict, position_weight
from ml.training.alignment import align


def test_ndcg_is_par4sims():
    expected = (1 + 7 / math.log2(3)) / (7 + 1 / math.log2(3))
    # The second list has no votes, and is skipped.
    assert mean_ndcg(vote_gains([1, 3, 0, 0, 0]), [3, 2, 1, 2, 1], [3, 2]) == pytest.approx(
        100 * expected
    )
    assert mean_ndcg([0, 0], [1, 2], [2]) is None


def test_votes_become_grades():
    assert graded_relevance([0, 0.02, 0.5, 1]).tolist() == [0, 1, 2, 4]


def test_the_gate_objects_to_any_loss():
    assert Verdict(80, 80, 90, 90).objection is None
    assert "later choices" in Verdict(79.9, 80, 95, 90).objection
    assert "general set" in Verdict(85, 80, 89.9, 90).objection


@pytest.mark.parametrize(("bias", "winner"), [(0, 0), (1, 1)])
def test_correcting_for_position_finds_the_word_that_people_prefer(bias, winner):
    """The lower word is liked twice as much, but only a third of writers read down to it."""
    chance, lists = np.random.default_rng(0), 600
    chose_lower = chance.random(lists) < 0.4
    votes = np.column_stack([~chose_lower, chose_lower]).ravel().astype(np.float32)
    features = np.tile(np.float32([[0], [1]]), (lists, 1))
    zeros = np.zeros(2 * lists, np.float32)
    weights = np.tile(np.float32([position_weight(0, bias), position_weight(2, bias)]), lists)
    usage = Usage(JudgedLists(features, zeros, zeros, votes, np.full(lists, 2)), votes * weights)
    ranker = usage.fit(from_empty=True, report=lambda _: None)
    assert ranker.score(features[:2], zeros[:2], zeros[:2]).argmax() == winner


def test_an_empty_ranker_orders_by_trigram_score():
    features, shipped, trigram = np.zeros((2, 1)), np.float32([2, 1]), np.float32([-9, -3])
    assert LearnedRanker(from_empty=True).score(features, shipped, trigram).argmax() == 1
    assert LearnedRanker().score(features, shipped, trigram).argmax() == 0


def test_precedents_tell_the_usual_replacement_from_a_rare_one(resources):
    columns = precedent_columns(resources, "purchase", ["buy", "procure", "zzz qqq"])
    for name in ("rewritten_share", "rewritten_near", "substituted_share", "substituted_near"):
        usual, rare, unknown = columns[name]
        assert usual > rare >= unknown == 0, name


def test_a_word_aligns_to_what_keeps_taking_its_place():
    counts = align([(["obtain", "fee"], ["get", "cost"]), (["obtain", "reside"], ["get", "live"])])
    assert max(counts["obtain"], key=counts["obtain"].get) == "get"
    assert max(counts["fee"], key=counts["fee"].get) == "cost"
