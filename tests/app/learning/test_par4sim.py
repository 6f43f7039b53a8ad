import pytest

from app.learning import usage
from app.learning.tables import Choice
from tests.support import count, retrain

ROWS = [
    'hit1\t1\t"Stop," he said, and obtained a café permit.\tobtained\tgot\t21\t29\t3',
    'hit1\t1\t"Stop," he said, and obtained a café permit.\tobtained\tgained\t21\t29\t0',
    'hit1\t1\t"Stop," he said, and obtained a café permit.\tobtained\tpicked up\t21\t29\t1',
]


def exported(admin):
    return [
        line.split("\t")[2:] for line in admin.request("GET", "/admin/par4sim").text.splitlines()
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_import_comes_back_out_and_a_repeat_adds_nothing(admin, encoding):
    content = "\r\n".join([*ROWS, "\t\t", ""]).encode(encoding)
    assert admin.call("POST", "/admin/par4sim", content=content) == {"lists": 1, "new_votes": 4}
    assert admin.call("POST", "/admin/par4sim", content=content)["new_votes"] == 0
    assert exported(admin) == [row.split("\t")[2:] for row in ROWS]


def test_quotes_that_a_spreadsheet_added_are_taken_off(admin):
    rows = ['"' + row.replace('"', '""').replace("\t", '"\t"') + '"' for row in ROWS]
    admin.call("POST", "/admin/par4sim", content="\n".join(rows).encode())
    assert exported(admin) == [row.split("\t")[2:] for row in ROWS]


def test_imported_votes_train(admin, services):
    admin.call("POST", "/admin/par4sim", content="\n".join(ROWS).encode())
    retrain(services)
    with services.database.begin() as session:
        ballots = usage.read_ballots(session, "", services.feature_signature)
    assert usage.tally(ballots, 0).usage.lists.votes.tolist() == [3, 0, 1]


@pytest.mark.parametrize(
    "bad",
    [
        "too\tfew",
        "h\t1\tWe go.\tgo\tleave\t0\t2\t1",
        "h\t1\tWe go.\tgo\tleave\t3\t5\t-1",
        "h\t1\tWe go.\tgo\tleave\t3\t5\t99999",
        ROWS[0],
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(admin, services, bad):
    reply = admin.request("POST", "/admin/par4sim", content="\n".join([*ROWS, bad]).encode())
    assert reply.json()["error"]["message"].startswith("Line 4:")
    assert count(services, Choice) == 0


def test_an_export_holds_no_formula_and_imports_again(admin):
    shown = admin.suggest("=1+1 is how you\nobtain\ta sum.", "obtain")
    admin.choose(shown, "accept", "get")
    sentence, target, _, start, end, _ = exported(admin)[0]
    assert (sentence, sentence[int(start) : int(end)]) == ("'=1+1 is how you obtain a sum.", target)
    assert (
        admin.call(
            "POST", "/admin/par4sim", content=admin.request("GET", "/admin/par4sim").content
        )["new_votes"]
        == 1
    )
