"""Deleting what writers typed: one writer's on request, and everyone's when it is old enough."""

from datetime import datetime

from sqlalchemy import ColumnElement, delete, exists, inspect, select
from sqlalchemy.orm import Session

from app.database import Base, Database
from app.documents.tables import Document
from app.glossary.tables import GlossaryEntry
from app.learning import forgetting
from app.learning.tables import ShownList
from app.rewriting.tables import LongRewrite
from app.studies.tables import AssignmentList

# Each has a `user_id`. Choices and votes go with their lists.
_OWNED = (Document, GlossaryEntry, LongRewrite)
_ROWS_AT_ONCE = 500  # SQLite has one writer, so a long delete would hold up every choice


def _older_than(cutoff: datetime) -> dict[type[Base], ColumnElement[bool]]:
    """Glossaries are settings and studies are research records, so neither expires."""
    of_a_study = exists().where(AssignmentList.list_id == ShownList.id)
    either = ShownList.seen.in_((True, False))  # so that the index on (seen, created_at) serves
    return {
        ShownList: either & (ShownList.created_at < cutoff) & ~of_a_study,
        Document: Document.updated_at < cutoff,
    }


def delete_all_of(session: Session, user_id: int) -> None:
    forgetting.forget(session, user_id)
    for table in _OWNED:
        session.execute(delete(table).filter_by(user_id=user_id))


def delete_older_than(database: Database, cutoff: datetime) -> None:
    for table, is_old in _older_than(cutoff).items():
        key = inspect(table).primary_key[0]
        some = select(key).where(is_old).limit(_ROWS_AT_ONCE).correlate(None)
        # `is_old` again, for a document that is saved while this waits for its row.
        statement = delete(table).where(key.in_(some), is_old).returning(key)
        deleted = _ROWS_AT_ONCE
        while deleted == _ROWS_AT_ONCE:
            with database.begin() as session:
                deleted = len(session.connection().execute(statement).all())
