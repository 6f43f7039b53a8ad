"""What a writer sends to the log."""

from typing import Literal
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel

from app.accounts.identity import Caller
from app.learning import log
from app.services import ServicesDep
from app.web.schemas import Line, RowKey

router = APIRouter(prefix="/api/v1", tags=["learning"])


class ChoiceRequest(BaseModel):
    id: UUID
    suggestion_id: Line
    action: Literal["accept", "own", "keep", "undo"]
    text: Line | None = None


class ChoiceReply(BaseModel):
    stored: bool  # False only when the writer has turned learning off


@router.post("/suggestions/{list_id}/seen", status_code=204)
def mark_seen(list_id: RowKey, user: Caller, services: ServicesDep) -> None:
    if user.learning:
        with services.database.begin() as session:
            log.mark_seen(session, user.id, list_id)


@router.post("/choices")
def record_choice(body: ChoiceRequest, user: Caller, services: ServicesDep) -> ChoiceReply:
    if user.learning:
        with services.database.begin() as session:
            log.record_choice(
                session, user.id, str(body.id), body.suggestion_id, body.action, body.text
            )
    return ChoiceReply(stored=user.learning)
