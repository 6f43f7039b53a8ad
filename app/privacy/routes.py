from collections.abc import Iterator

from fastapi import APIRouter, Response
from pydantic import BaseModel
from sqlalchemy import select, update

from app.accounts.identity import Caller
from app.accounts.tables import User
from app.database import Database
from app.documents.content import Node
from app.documents.tables import Document
from app.glossary import entries
from app.learning import exchange, forgetting
from app.privacy import stored_text
from app.rewriting import store as rewrites
from app.services import ServicesDep
from app.web.downloads import json_lines

router = APIRouter(prefix="/api/v1/me", tags=["privacy"])


class Preferences(BaseModel):
    learning: bool


class Me(Preferences):
    name: str
    role: str


@router.get("")
def me(user: Caller) -> Me:
    return Me(name=user.name, role=user.role, learning=user.learning)


@router.patch("", status_code=204)
def set_preferences(body: Preferences, user: Caller, services: ServicesDep) -> None:
    with services.database.begin() as session:
        session.execute(update(User).filter_by(id=user.id).values(learning=body.learning))
        if not body.learning:
            forgetting.drop_unused_lists(session, user.id)
            rewrites.delete_all_of(session, user.id)


def _records(database: Database, user_id: int) -> Iterator[exchange.Record]:
    yield from exchange.own_records(database, user_id)
    with database.begin() as session:
        terms = entries.stored(session, user_id)
        documents = session.scalars(select(Document).filter_by(user_id=user_id)).all()
        jobs = [
            (job.request["text"], rewrites.reply(session, job))
            for job in rewrites.all_of(session, user_id)
        ]
    for source, reply in jobs:
        yield {"type": "rewrite", "source": source, **reply.model_dump()}
    for entry in terms:
        yield {"type": "glossary", "term": entry.term, "action": entry.action, "text": entry.text}
    for document in documents:
        original, current = (
            Node.model_validate(n).paragraphs() for n in (document.original, document.content)
        )
        yield {
            "type": "document",
            "name": document.name,
            "original": original,
            "paragraphs": current,
        }


@router.get("/data", response_class=Response)
def export_own_data(user: Caller, services: ServicesDep) -> Response:
    """The caller's lists, choices, glossary, documents and rewrite jobs, as JSON Lines."""
    return json_lines(_records(services.database, user.id), "plainer-my-data.jsonl")


@router.delete("/data", status_code=204)
def delete_own_data(user: Caller, services: ServicesDep) -> None:
    with services.database.begin() as session:
        stored_text.delete_all_of(session, user.id)
