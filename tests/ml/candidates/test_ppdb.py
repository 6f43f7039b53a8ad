import gzip

import pytest

from ml import Engine
from ml.candidates.ppdb import Ppdb, PpdbScores
from ml.candidates.ppdb_import import import_ppdb
from ml.errors import InvalidInput
from ml.text.slot import Slot

PPDB2 = """\
[VB] ||| obtain ||| wangle ||| PPDB2.0Score=4.9 PPDB1.0Score=NA ||| 0-0 ||| Equivalence
[VBP] ||| obtain ||| wangle ||| PPDB2.0Score=3.1 PPDB1.0Score=9.0 ||| 0-0 ||| Equivalence
[VB] ||| obtain ||| get ||| PPDB2.0Score=4.5 PPDB1.0Score=4.0 ||| 0-0 ||| Equivalence
[VB] ||| obtain ||| lose ||| PPDB2.0Score=3.0 PPDB1.0Score=9.0 ||| 0-0 ||| Exclusion
[VP] ||| obtain [NP,1] ||| get [NP,1] ||| PPDB2.0Score=4.0 ||| 0-0 ||| Equivalence
"""
SIMPLE = "4.25\t0.75\t[VB]\tobtain\tget\r\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "ppdb.gz").write_bytes(gzip.compress(PPDB2.encode()))
    (tmp_path / "simple.tsv").write_text(SIMPLE, "utf-16")
    table = tmp_path / "ppdb.sqlite"
    assert import_ppdb(table, ppdb2=tmp_path / "ppdb.gz", simple=tmp_path / "simple.tsv") == 2
    return table


def test_a_users_pairs_take_over_where_they_have_the_word(table, resources):
    ppdb = Ppdb(resources.ppdb.vectors, table)
    assert ppdb.own_pairs("obtain") == {
        "wangle": PpdbScores(4.9, None, None, None),
        "get": PpdbScores(4.5, 4.0, 4.25, 0.75),
    }
    assert ppdb.propose("obtained", "obtain") == ["wangle", "get"]
    assert "buy" in ppdb.propose("purchase", "purchase")


def test_a_users_scores_reach_the_ranker(table):
    shortlist = (
        Engine(ppdb_table=table)
        .suggester.score_without(Slot.find("We obtain it.", 3, 9), "")
        .shortlist
    )
    row = [candidate.form for candidate in shortlist.candidates].index("get")
    features = dict(zip(shortlist.names, shortlist.features[row], strict=True))
    assert [features[f"{n}_score"] for n in ("ppdb2", "paraphrase", "simplification")] == [
        4.5,
        4.25,
        0.75,
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SIMPLE.encode() + b"4.0\tmany\t[VB]\ta\tb", "line 2"),
        (b"", "no pairs"),
        (gzip.compress(SIMPLE.encode())[:-9], "Cannot read"),
    ],
)
def test_a_bad_file_changes_nothing(table, tmp_path, content, message):
    before = table.read_bytes()
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InvalidInput, match=message):
        import_ppdb(table, simple=tmp_path / "bad")
    assert table.read_bytes() == before
