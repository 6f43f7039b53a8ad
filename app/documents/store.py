"""Saved documents. Every query names the owner."""

import uuid
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session, load_only

from app.database import given_values, upsert, utcnow
from app.documents.content import Node
from app.documents.tables import Document
from app.errors import Conflict, NotFound, TooLarge
from app.settings import Settings
from ml.errors import InvalidInput


def check_length(length: int, settings: Settings) -> None:
    if length > settings.max_document_chars:
        raise TooLarge(
            f"The document has {length:,} characters, and the limit is "
            f"{settings.max_document_chars:,}. Split it, or raise PLAINER_MAX_DOCUMENT_CHARS."
        )


def _stored_form(content: Node, settings: Settings) -> dict[str, Any]:
    if content.type != "doc":
        raise InvalidInput("A document's content must be a node of type 'doc'.")
    check_length(sum(map(len, content.paragraphs())), settings)
    return content.model_dump(exclude_none=True)


def new_document(
    user_id: int,
    name: str,
    content: Node,
    original: Node,
    settings: Settings,
    document_id: uuid.UUID | None = None,
) -> Document:
    return Document(
        id=str(document_id or uuid.uuid4()),
        user_id=user_id,
        name=name.strip() or "Untitled",
        content=_stored_form(content, settings),
        original=_stored_form(original, settings),
        notes=[],
    )


def add(session: Session, document: Document) -> Document:
    """Returns the stored one. Sent again under the same id, it is stored once."""
    session.execute(
        upsert(session, Document).values(given_values(document)).on_conflict_do_nothing()
    )
    stored = session.scalar(select(Document).filter_by(id=document.id, user_id=document.user_id))
    if not stored or stored.original != document.original:
        raise Conflict("Another document has that id. Send a new one, or none.")
    return stored


def find(session: Session, user_id: int, document_id: str) -> Document:
    if found := session.scalar(select(Document).filter_by(id=document_id, user_id=user_id)):
        return found
    raise NotFound(
        "You have no such document. It may have been deleted; see your list of documents."
    )


def summaries(session: Session, user_id: int) -> list[Document]:
    query = select(Document).filter_by(user_id=user_id).order_by(Document.updated_at.desc())
    return list(
        session.scalars(
            query.options(load_only(Document.name, Document.version, Document.updated_at))
        )
    )


def save(
    session: Session,
    user_id: int,
    document_id: str,
    version: int,
    content: Node,
    settings: Settings,
) -> int:
    """Returns the new version. A save that is sent twice is harmless."""
    stored = _stored_form(content, settings)
    current = update(Document).filter_by(id=document_id, user_id=user_id, version=version)
    changed = current.values(content=stored, version=version + 1, updated_at=utcnow())
    if saved := session.scalar(changed.returning(Document.version)):
        return int(saved)
    if (latest := find(session, user_id, document_id)).content == stored:
        return latest.version
    raise Conflict("This document was changed in another tab. Load that version, or save a copy.")
