"""What each platform puts in a task's address, and how finished work is handed back to it."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import BaseModel

from app.settings import Settings
from app.studies.design import Design
from ml.errors import InvalidInput

_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
_PROLIFIC = "https://app.prolific.com"
_MTURK_WORKER_SITE = "https://worker.mturk.com"  # it frames the task, and a submission leads to it
_PARAMETERS = {
    "mturk": ("workerId", "assignmentId"),
    "prolific": ("PROLIFIC_PID", "SESSION_ID"),
    "link": ("worker", "worker"),
}


class Visitor(NamedTuple):
    worker: str
    visit: str


class HandOver(BaseModel):
    url: str = ""
    fields: dict[str, str] | None = None  # to post to the url; None to go there
    code: str = ""


def worker_parameter(design: Design) -> str:
    return _PARAMETERS[design.platform][0]


def visitor(design: Design, query: Mapping[str, str], settings: Settings) -> Visitor | None:
    """None for a preview."""
    worker, visit = (query.get(name, "") for name in _PARAMETERS[design.platform])
    accepted = bool(worker and visit and visit != _PREVIEW)
    if design.platform == "mturk" and (accepted or "turkSubmitTo" in query):
        _submit_origin(query, settings)
    return Visitor(worker, visit) if accepted else None


def _submit_origin(query: Mapping[str, str], settings: Settings) -> str:
    if (origin := query.get("turkSubmitTo", "").removesuffix("/")) not in settings.mturk_origins:
        raise InvalidInput(
            "This link would send your work to an unknown site. Open the task from MTurk."
        )
    return origin


def origins(design: Design, settings: Settings) -> list[str]:
    """The sites that may frame a task, and receive its form."""
    by_platform = {"mturk": [*settings.mturk_origins, _MTURK_WORKER_SITE], "prolific": [_PROLIFIC]}
    return by_platform.get(design.platform, [])


def hand_over(
    design: Design, query: Mapping[str, str], receipt: str, settings: Settings
) -> HandOver:
    if design.platform == "mturk":
        fields = {"assignmentId": query.get("assignmentId", ""), "receipt": receipt}
        return HandOver(
            url=f"{_submit_origin(query, settings)}/mturk/externalSubmit", fields=fields
        )
    if design.platform == "prolific":
        code = design.completion_code
        return HandOver(url=f"{_PROLIFIC}/submissions/complete?cc={code}", code=code)
    return HandOver(code=design.completion_code or receipt)
