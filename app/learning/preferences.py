"""What moves one writer's list: everyone's new words, and their own earlier choices."""

from collections import defaultdict
from collections.abc import Callable

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.tables import User
from app.database import Database
from app.learning.tables import WRITERS, LearnedWord, Vote
from app.learning.words import is_wording
from ml.ranking.adaptation import Preference

_RECENT_VOTES, _MOST_WORDINGS = 20, 3
_DECAY = 0.8  # of a vote's weight with each later one, so that a change of habit wins in time
_LEARNED_PRIORITY, _PERSONAL_PRIORITY = 1.0, 2.0


def learned(session: Session, lemma: str, pos: str) -> list[Preference]:
    query = select(LearnedWord).filter_by(lemma=lemma, pos=pos, removed=False)
    return [
        Preference(word.wording, "learned", word.leads * (_LEARNED_PRIORITY + 1 - 1 / word.writers))
        for word in session.scalars(
            query.order_by(LearnedWord.writers.desc()).limit(_MOST_WORDINGS)
        )
    ]


def personal(session: Session, user_id: int, lemma: str, pos: str) -> list[Preference]:
    query = select(Vote.wording, Vote.action).filter_by(
        user_id=user_id, scope=WRITERS, lemma=lemma, pos=pos
    )
    weights: dict[str, float] = defaultdict(float)
    typed = set()
    votes = session.execute(query.order_by(Vote.number.desc()).limit(_RECENT_VOTES))
    for age, (wording, action) in enumerate(votes):
        if wording and is_wording(wording):
            weights[wording] += _DECAY**age
            if action == "own":
                typed.add(wording)
    # A wording that they only accepted is not forced into a sentence with another sense.
    return [
        Preference(
            wording, "personal", _PERSONAL_PRIORITY + weights[wording], adds=wording in typed
        )
        for wording in sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_WORDINGS]
    ]


def preferences_of(database: Database, user: User) -> Callable[[str, str], list[Preference]]:
    def look_up(lemma: str, pos: str) -> list[Preference]:
        with database.begin() as session:
            own = personal(session, user.id, lemma, pos) if user.learning else []
            return own + learned(session, lemma, pos)

    return look_up
