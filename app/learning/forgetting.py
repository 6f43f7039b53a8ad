"""Taking a writer's text out of the log."""

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from app.learning import rankers
from app.learning.tables import Choice, ShownList, Vote


def forget(session: Session, user_id: int) -> None:
    """Their choices and votes go with their lists. Rankers follow at the next iteration."""
    trained_on = select(Vote.scope).where(Vote.user_id == user_id, Vote.position.is_not(None))
    for scope in session.scalars(trained_on.distinct()).all():
        rankers.mark_for_forgetting(session, scope)
    session.execute(delete(ShownList).where(ShownList.user_id == user_id))


def drop_unused_lists(session: Session, user_id: int) -> None:
    """The page fetched these before the writer could turn learning off."""
    unused = ~exists().where(Choice.list_id == ShownList.id)
    session.execute(delete(ShownList).where(ShownList.user_id == user_id, unused))
