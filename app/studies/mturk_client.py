"""MTurk's requester API. Credentials come from boto3's usual places."""

import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from xml.sax.saxutils import escape

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from app.errors import Unavailable
from app.studies.design import HitTerms
from ml.errors import InvalidInput

_SANDBOX = "https://mturk-requester-sandbox.us-east-1.amazonaws.com"
_QUESTION = (
    '<ExternalQuestion xmlns="http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/'
    '2006-07-14/ExternalQuestion.xsd"><ExternalURL>{}</ExternalURL><FrameHeight>0</FrameHeight>'
    "</ExternalQuestion>"
)
_LOCALE, _APPROVAL_RATE = "00000000000000000071", "000000000000000000L0"
_MASTERS = {
    True: "2ARFPLSP75KLA8M8DH1HTEQVJT3SY6",
    False: "2F1QJWKUDD8XADTFD2Q0G6UTO95ALH",
}  # by sandbox
_HIT_ID = re.compile(r"\b[A-Z0-9]{30}\b")
_PAUSES = (0.5, 2.0, 8.0)  # seconds, after each throttled try
_LONGEST_FEEDBACK = 1024


def estimate_cost(terms: HitTerms, tasks: int, workers_per_task: int) -> Decimal:
    """Rewards plus MTurk's fee: 20%, 20% more from ten workers a task, and 5% for Masters."""
    rate = Decimal("0.20") * (1 + (workers_per_task >= 10)) + Decimal("0.05") * terms.masters
    each = terms.reward + max(terms.reward * rate, Decimal("0.01"))
    return (each * tasks * workers_per_task).quantize(Decimal("0.01"))


def _requirements(terms: HitTerms) -> Iterator[dict[str, Any]]:
    if terms.countries:
        places = [{"Country": country} for country in terms.countries]
        yield {"QualificationTypeId": _LOCALE, "Comparator": "In", "LocaleValues": places}
    if least := terms.least_approval_percent:
        yield {
            "QualificationTypeId": _APPROVAL_RATE,
            "Comparator": "GreaterThanOrEqualTo",
            "IntegerValues": [least],
        }
    if terms.masters:
        yield {"QualificationTypeId": _MASTERS[terms.sandbox], "Comparator": "Exists"}


class MTurk:
    def __init__(self, terms: HitTerms, client: Any = None) -> None:
        self._terms = terms
        endpoint = _SANDBOX if terms.sandbox else None
        self._client = client or boto3.client(
            "mturk", region_name="us-east-1", endpoint_url=endpoint
        )

    def _call(self, operation: str, **parameters: object) -> Any:
        pauses = iter(_PAUSES)
        while True:
            try:
                return getattr(self._client, operation)(**parameters)
            except ClientError as error:
                pause = next(pauses, None)
                if pause is None or not re.search("Throttl|Rate exceeded|ServiceFault", str(error)):
                    raise Unavailable(
                        f"MTurk refused: {error.response['Error'].get('Message')}"
                    ) from error
                time.sleep(pause)
            except BotoCoreError as error:
                raise Unavailable(
                    f"Cannot call MTurk: {error}. Check the AWS credentials."
                ) from error

    def create_hit(self, url: str, workers: int, token: str) -> str:
        """With a token that MTurk has seen, this returns the HIT that it made then."""
        if not url.startswith("https://"):
            raise InvalidInput("MTurk needs an HTTPS address. Set PLAINER_PUBLIC_URL to one.")
        terms = self._terms
        try:
            reply = self._call(
                "create_hit",
                Title=terms.title,
                Description=terms.description,
                Keywords=terms.keywords,
                Reward=f"{terms.reward:.2f}",
                MaxAssignments=workers,
                LifetimeInSeconds=terms.lifetime_seconds,
                AssignmentDurationInSeconds=terms.duration_seconds,
                Question=_QUESTION.format(escape(url)),
                QualificationRequirements=list(_requirements(terms)),
                UniqueRequestToken=token,
            )
        except Unavailable as error:
            if re.search("already ?exists", str(error), re.I) and (
                existing := _HIT_ID.search(str(error))
            ):
                return existing.group()
            raise
        return str(reply["HIT"]["HITId"])

    def assignments(self, hit_id: str) -> Iterator[dict[str, Any]]:
        page: dict[str, str] = {}
        while True:
            reply = self._call("list_assignments_for_hit", HITId=hit_id, MaxResults=100, **page)
            yield from reply.get("Assignments", [])
            if not (reply.get("Assignments") and reply.get("NextToken")):
                return
            page = {"NextToken": reply["NextToken"]}

    def approve(self, assignment_id: str) -> None:
        self._call("approve_assignment", AssignmentId=assignment_id)

    def reject(self, assignment_id: str, feedback: str) -> None:
        if not 0 < len(feedback.strip()) <= _LONGEST_FEEDBACK:
            raise InvalidInput(f"Tell the worker why, in 1 to {_LONGEST_FEEDBACK} characters.")
        self._call(
            "reject_assignment", AssignmentId=assignment_id, RequesterFeedback=feedback.strip()
        )

    def expire(self, hit_id: str) -> None:
        self._call(
            "update_expiration_for_hit", HITId=hit_id, ExpireAt=datetime(2015, 1, 1, tzinfo=UTC)
        )
