"""Ranker versions. They are rows, so every process serves a new one at its next request."""

import threading
from typing import NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.errors import Conflict, NotFound
from app.learning.tables import WRITERS, RankerVersion
from ml.ranking.adaptation import LearnedRanker
from ml.trees import Trees


class Serving(NamedTuple):
    name: str
    ranker: LearnedRanker


SHIPPED = Serving("shipped", LearnedRanker())


def name_of(version_id: int | None) -> str:
    return f"v{version_id}" if version_id else SHIPPED.name


def live_version(session: Session, scope: str = WRITERS) -> RankerVersion | None:
    return session.scalar(select(RankerVersion).where(RankerVersion.live_for == scope))


@cached(LRUCache(16), key=lambda version: (version.id, version.created_at), lock=threading.Lock())
def _parse(version: RankerVersion) -> LearnedRanker:
    trees = Trees.from_bytes(version.trees) if version.trees else None
    return LearnedRanker(trees, version.from_empty)


def can_run(version: RankerVersion, signature: str) -> bool:
    """Its features must mean the same. A correction also holds on top of a newer shipped ranker."""
    return version.signature.partition("-")[0] == signature.partition("-")[0]


def load(version: RankerVersion | None, signature: str) -> Serving:
    """Trees for another release's features cannot run. Their starting point stands in, by name."""
    if version is None:
        return SHIPPED
    if not can_run(version, signature):
        return Serving("empty", LearnedRanker(from_empty=True)) if version.from_empty else SHIPPED
    return Serving(name_of(version.id), _parse(version))


def serving(session: Session, signature: str) -> Serving:
    return load(live_version(session), signature)


def make_live(session: Session, version: RankerVersion | None, scope: str = WRITERS) -> None:
    """None goes back to the shipped ranker."""
    session.execute(
        update(RankerVersion).where(RankerVersion.live_for == scope).values(live_for=None)
    )
    if version:
        version.live_for = scope
        session.add(version)
        session.flush()


def promote(session: Session, version_id: int | None, signature: str) -> None:
    """An admin's choice of any kept version, or of the shipped ranker."""
    version = session.get(RankerVersion, version_id) if version_id else None
    if version_id and not (version and version.scope == WRITERS):
        raise NotFound(f"There is no ranker v{version_id}. The console lists them all.")
    if version and version.trees and not can_run(version, signature):
        raise Conflict(f"v{version_id} was trained on another release's features. Retrain instead.")
    live = live_version(session)
    if version and version is not live:
        version.replaced_id = live.id if live else None
    make_live(session, version)


def roll_back(session: Session, signature: str) -> None:
    if not (live := live_version(session)):
        raise Conflict("The shipped ranker is live, so there is nothing to roll back.")
    earlier = session.get(RankerVersion, live.replaced_id) if live.replaced_id else None
    make_live(session, earlier if earlier and can_run(earlier, signature) else None)


def start_empty(session: Session, signature: str, scope: str = WRITERS) -> RankerVersion:
    live = live_version(session, scope)
    version = RankerVersion(
        scope=scope, from_empty=True, signature=signature, replaced_id=live.id if live else None
    )
    make_live(session, version, scope)
    return version


def mark_for_forgetting(session: Session, scope: str) -> None:
    """After votes are withdrawn, the next iteration must replace whatever learned from them."""
    trained = (RankerVersion.scope == scope) & RankerVersion.trees.is_not(None)
    session.execute(update(RankerVersion).where(trained).values(must_forget=True))
