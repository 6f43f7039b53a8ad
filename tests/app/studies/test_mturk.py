"""Under botocore's Stubber: no call leaves the process."""

from decimal import Decimal

import boto3
import pytest
from botocore.stub import ANY, Stubber
from lxml import etree

from app.errors import Conflict
from app.studies import mturk_client
from app.studies.mturk_client import MTurk
from app.studies.mturk_study import MTurkStudy
from ml.errors import InvalidInput
from tests.app.studies.crowd import Worker, create_study, mturk_query

HIT = "3" + "A" * 29


@pytest.fixture
def stub(settings, monkeypatch):
    settings.public_url = "https://plainer.example"
    monkeypatch.setattr(mturk_client, "_PAUSES", (0, 0))
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    with Stubber(
        boto3.client("mturk", region_name="us-east-1", endpoint_url="http://127.0.0.1:9", **keys)
    ) as stub:
        yield stub
        stub.assert_no_pending_responses()


@pytest.fixture
def make(admin, services, stub):
    def make(**terms):
        study = create_study(admin, "mturk", mturk=terms)
        return study["tasks"][0], MTurkStudy(
            services, study["id"], lambda terms: MTurk(terms, stub.client)
        )

    return make


def listed(worker, answer=""):
    return {
        "AssignmentId": f"A{worker}",
        "WorkerId": worker,
        "AssignmentStatus": "Submitted",
        "Answer": answer,
    }


def answer_with(receipt):
    fields = f"<QuestionIdentifier>receipt</QuestionIdentifier><FreeText>{receipt}</FreeText>"
    return f'<QuestionFormAnswers xmlns="urn:x"><Answer>{fields}</Answer></QuestionFormAnswers>'


def test_publishing_screens_workers_survives_throttling_and_happens_once(make, stub):
    task, study = make(countries="us, gb", least_approval_percent=95, masters=True)
    sent = []
    stub.client.meta.events.register(
        "provide-client-params.*.*", lambda params, **_: sent.append(params)
    )
    stub.add_client_error("create_hit", "ThrottlingException", "Rate exceeded")
    stub.add_response("create_hit", {"HIT": {"HITId": HIT}})
    assert [study.publish(None), study.publish(None)] == [1, 0]
    hit = sent[-1]
    assert (hit["Reward"], hit["MaxAssignments"], hit["UniqueRequestToken"]) == (
        "0.50",
        10,
        task["id"],
    )
    assert etree.fromstring(hit["Question"]).findtext("{*}ExternalURL") == task["url"]
    countries, approval, masters = hit["QualificationRequirements"]
    assert countries["LocaleValues"] == [{"Country": "US"}, {"Country": "GB"}]
    assert (approval["IntegerValues"], masters["Comparator"]) == ([95], "Exists")


def test_a_repeated_token_recovers_the_hit_that_it_made(make, stub):
    _, study = make()
    stub.add_client_error("create_hit", "RequestError", f'The HIT with ID "{HIT}" already exists.')
    stub.add_response("update_expiration_for_hit", {}, {"HITId": HIT, "ExpireAt": ANY})
    assert (study.publish(None), study.expire()) == (1, 1)


def test_real_money_needs_the_cost_agreed(make, stub):
    _, study = make(sandbox=False)
    with pytest.raises(Conflict, match=r"\$7\.00"):
        study.publish(None)
    stub.add_response("create_hit", {"HIT": {"HITId": HIT}})
    assert study.publish(Decimal("7.00")) == 1


def test_sync_pages_and_goes_on_past_bad_assignments_and_then_work_is_paid(make, stub, client):
    task, study = make()
    receipts = {
        w: Worker(client, task, mturk_query(w, f"A{w}")).start().submit()["fields"]["receipt"]
        for w in "ABCD"
    }
    stub.add_response("create_hit", {"HIT": {"HITId": HIT}})
    study.publish(None)
    pages = [
        [listed("STRANGER"), listed("C", "<broken"), listed("A", answer_with(receipts["A"]))],
        [listed("D", answer_with("forged")), listed("B")],
        [],
    ]
    for number, page in enumerate(pages):
        expected = {"HITId": HIT, "MaxResults": 100} | (
            {"NextToken": f"page{number}"} if number else {}
        )
        stub.add_response(
            "list_assignments_for_hit",
            {"Assignments": page, "NextToken": f"page{number + 1}"},
            expected,
        )
    confirmed, problems = study.sync()
    assert (confirmed, [problem.split(":")[0].split()[1] for problem in problems]) == (
        2,
        ["ASTRANGER", "AC", "AD"],
    )

    with pytest.raises(InvalidInput, match="Tell the worker why"):
        study.pay(4, " ")
    stub.add_response("approve_assignment", {}, {"AssignmentId": "AA"})
    stub.add_response(
        "reject_assignment", {}, {"AssignmentId": "AD", "RequesterFeedback": "Empty."}
    )
    study.pay(1)
    study.pay(4, "Empty.")
    with pytest.raises(Conflict):
        study.pay(1)


@pytest.mark.parametrize(
    "terms",
    [
        {"title": "x" * 129},
        {"description": "x" * 2001},
        {"lifetime_seconds": 29},
        {"duration_seconds": 31_536_001},
        {"reward": "0.005"},
        {"reward": -1},
        {"countries": ["USA"]},
    ],
)
def test_values_outside_mturks_ranges_are_refused_before_any_call(admin, terms):
    assert (
        admin.request(
            "POST", "/admin/studies", {"name": "x", "platform": "mturk", "mturk": terms}
        ).status_code
        == 422
    )


def test_an_address_without_https_is_refused_before_any_call(make, settings):
    _, study = make()
    settings.public_url = None
    with pytest.raises(InvalidInput, match="HTTPS"):
        study.publish(None)
