"""What the worker does every few seconds: start iterations that are due, and tidy up."""

from datetime import datetime, timedelta

from croniter import croniter
from sqlalchemy import delete, func, select

from app.accounts.tables import Credential, RateWindow, User
from app.jobs import lifecycle
from app.learning import iteration, rankers
from app.learning.tables import WRITERS, ShownList
from app.privacy import stored_text
from app.rewriting import store as rewrites
from app.services import Services

_UNSEEN_LIST_LIFETIME = timedelta(days=1)


def _submit_due_iteration(services: Services, now: datetime) -> None:
    settings, database = services.settings, services.database
    with database.begin() as session:
        installed = session.scalar(select(func.min(User.created_at))) or now
        fresh = iteration.choices_since_last_try(session)
        live, last = rankers.live_version(session), iteration.latest(session)
        outdated = live and live.trees and not rankers.can_run(live, services.feature_signature)
    if settings.retrain_schedule != "off":
        # The latest slot, not this minute's, so a machine that was off at night catches up.
        slot = croniter(settings.retrain_schedule, now).get_prev(datetime)
        if slot > installed:
            lifecycle.submit(database, iteration.KIND, WRITERS, "schedule", slot)
    if last and last.status == "failed":
        return  # the next slot or an admin tries again; every tick would be a loop
    if outdated:
        lifecycle.submit(database, iteration.KIND, WRITERS, "upgrade")
    elif 0 < settings.retrain_after_choices <= fresh:
        lifecycle.submit(database, iteration.KIND, WRITERS, "choices")


def _expire(services: Services, now: datetime) -> None:
    unseen = ~ShownList.seen & (ShownList.created_at < now - _UNSEEN_LIST_LIFETIME)
    with services.database.begin() as session:
        session.execute(delete(ShownList).where(unseen))
        session.execute(delete(Credential).where(Credential.expires_at < now))
        session.execute(delete(RateWindow).where(RateWindow.ends_at < now))
        rewrites.expire(session, now)
    if days := services.settings.retention_days:
        stored_text.delete_older_than(services.database, now - timedelta(days=days))


def tick(services: Services, now: datetime) -> None:
    """Safe to run twice at once: the jobs table's unique columns settle any race."""
    _expire(services, now)
    _submit_due_iteration(services, now)
    services.queue.announce_again(lifecycle.sweep(services.database, now))
