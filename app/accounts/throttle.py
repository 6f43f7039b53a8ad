"""Rate limits that every process shares through the database."""

from datetime import datetime, timedelta

from sqlalchemy import delete

from app.accounts.credentials import digest
from app.accounts.tables import RateWindow
from app.database import Database, upsert, utcnow
from app.errors import TooManyRequests


def spend(database: Database, key: str, *, limit: int, period: timedelta, what: str) -> None:
    """Count one use, in a transaction of its own so that a failed request counts too."""
    now = utcnow()
    remaining = period - (now - datetime.min) % period
    with database.begin() as session:
        count = session.scalars(
            upsert(session, RateWindow)
            .values(key=digest(key), ends_at=now + remaining, count=1)
            .on_conflict_do_update(
                index_elements=["key", "ends_at"], set_={"count": RateWindow.count + 1}
            )
            .returning(RateWindow.count)
        ).one()
    if count > limit:
        seconds = int(remaining.total_seconds()) + 1
        raise TooManyRequests(
            f"Too many {what}. Try again in {seconds} seconds.", retry_after=seconds
        )


def forgive(database: Database, key: str) -> None:
    with database.begin() as session:
        session.execute(delete(RateWindow).where(RateWindow.key == digest(key)))
