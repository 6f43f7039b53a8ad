"""The figures on the console."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.accounts.tables import User
from app.jobs.tables import Job
from app.learning import iteration
from app.learning.rankers import SHIPPED
from app.learning.tables import WRITERS, ShownList, Vote
from app.web.charts import LineChart

_TOP_WORDS, _ROUNDS_SHOWN, _ROUNDS_PER_WRITER = 10, 12, 3


@dataclass(frozen=True)
class Round:
    number: int
    sentences: int
    served: float | None  # NDCG@10 of the ranker that was live
    ndcg: dict[str, float | None]
    writers: dict[str, Any]


@dataclass(frozen=True)
class Progress:
    """Par4Sim's Figure 4, Table 2 and Table 3."""

    rounds: list[Round]
    models: list[str]
    writers: dict[str, str]  # id -> name, for those in the last few rounds
    chart: LineChart

    @property
    def recent(self) -> list[Round]:
        return self.rounds[-_ROUNDS_PER_WRITER:]


def progress(session: Session, scope: str = WRITERS) -> Progress:
    jobs = session.scalars(iteration.history(scope).where(Job.status.in_(("promoted", "rejected"))))
    results = [job.result for job in reversed(jobs.all()) if "new_choices" in job.result]
    rounds = [
        Round(number, new["sentences"], new["ndcg"][result["live"]], new["ndcg"], new["writers"])
        for number, result in enumerate(results, start=1)
        for new in [result["new_choices"]]
    ][-_ROUNDS_SHOWN:]
    names = {name for entry in rounds for name in entry.ndcg} - {SHIPPED.name}
    models = [SHIPPED.name, *sorted(names, key=lambda name: (len(name), name))]
    ids = {int(key) for entry in rounds[-_ROUNDS_PER_WRITER:] for key in entry.writers}
    # A writer who deleted their data has no votes left, and so no row.
    voters = (
        select(User.id, User.name).join(Vote).where(User.id.in_(ids)).distinct().order_by(User.name)
    )
    writers = {str(user_id): name for user_id, name in session.execute(voters)}
    series = {
        "Live ranker": [entry.served for entry in rounds],
        "Shipped ranker": [entry.ndcg[SHIPPED.name] for entry in rounds],
    }
    chart = LineChart([str(entry.number) for entry in rounds], series, "Iteration", "NDCG@10")
    return Progress(rounds, models, writers, chart)


def activity(session: Session) -> dict[str, Any]:
    counted = (Vote.scope == WRITERS) & Vote.counted
    actions = dict(
        session.execute(
            select(Vote.action, func.count()).where(counted).group_by(Vote.action)
        ).all()
    )
    seen = (
        session.scalar(select(func.count()).where(ShownList.scope == WRITERS, ShownList.seen)) or 0
    )

    def most(*kinds: str) -> list[Any]:
        query = select(Vote.lemma, func.count()).where(counted, Vote.action.in_(kinds))
        return list(
            session.execute(
                query.group_by(Vote.lemma).order_by(func.count().desc()).limit(_TOP_WORDS)
            )
        )

    return {
        "seen": seen,
        "actions": actions,
        "acceptance": 100 * actions.get("accept", 0) / seen if seen else None,
        "kept": most("keep"),
        "replaced": most("accept", "own"),
    }


def favourites(session: Session, user_id: int) -> list[Any]:
    """One writer's most used replacements: (word, wording, times)."""
    query = select(Vote.lemma, Vote.wording, func.count()).where(
        Vote.user_id == user_id, Vote.wording.is_not(None)
    )
    ordered = query.group_by(Vote.lemma, Vote.wording).order_by(func.count().desc(), Vote.lemma)
    return list(session.execute(ordered.limit(5 * _TOP_WORDS)))


def lists_with_votes(session: Session) -> int:
    query = select(func.count(Vote.item.distinct())).filter_by(scope=WRITERS, counted=True)
    return session.scalar(query.where(Vote.position.is_not(None))) or 0
