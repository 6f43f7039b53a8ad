"""One iteration: score the new choices, update the new words, train, and pass the gate."""

from collections import defaultdict
from dataclasses import asdict
from functools import partial
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app.jobs import lifecycle
from app.jobs.lifecycle import Outcome, Report
from app.jobs.tables import Job
from app.learning import rankers, usage, words
from app.learning.rankers import Serving
from app.learning.tables import WRITERS, Choice, RankerVersion, Vote
from app.learning.usage import Ballot
from app.services import Services
from ml.candidates.guards import is_insult
from ml.ranking.adaptation import LearnedRanker
from ml.ranking.judged import JudgedLists
from ml.ranking.retraining import judge

KIND = "iteration"
_HELD_OUT = 0.25
_MODELS_COMPARED, _WRITERS_COMPARED = 8, 10


def history(scope: str = WRITERS) -> Select[Job]:
    return select(Job).where(Job.kind == KIND, Job.scope == scope).order_by(Job.id.desc())


def latest(session: Session) -> Job | None:
    return session.scalar(history().limit(1))


def choices_since_last_try(session: Session) -> int:
    last = session.scalar(
        history().where(Job.status.in_(("promoted", "rejected", "skipped"))).limit(1)
    )
    after = last.result["last_choice"] if last else 0
    return session.scalar(select(func.count()).where(Choice.number > after)) or 0


def start(services: Services, trigger: str, scope: str = WRITERS) -> Job:
    job = lifecycle.submit(services.database, KIND, scope, trigger)
    services.queue.announce(job.id)
    return job


def run(services: Services, job_id: int) -> None:
    lifecycle.run(
        services.database, job_id, lambda job, report: _Iteration(services, job.scope, report).run()
    )


class _Iteration:
    def __init__(self, services: Services, scope: str, report: Report) -> None:
        self._services = services
        self._settings = services.settings
        self._signature = services.feature_signature
        self._scope = scope
        self._report = report
        self._result: dict[str, Any] = {}
        self._new_words: dict[words.Key, words.Support] = {}
        self._trained: LearnedRanker | None = None

    def run(self) -> Outcome:
        usage.refresh_features(self._services, self._scope, lambda share: self._report(0.3 * share))
        with self._services.database.begin() as session:
            self._result["last_choice"] = session.scalar(select(func.max(Choice.number))) or 0
            self._live_version = version = rankers.live_version(session, self._scope)
            self._live = rankers.load(version, self._signature)
            # A ranker that holds withdrawn votes, or cannot run, may not defend its place.
            self._must_go = bool(
                version
                and version.trees
                and (version.must_forget or not rankers.can_run(version, self._signature))
            )
            ballots = usage.read_ballots(session, self._scope, self._signature)
            earlier = self._earlier_rankers(session)
            scored = history(self._scope).where(Job.status.in_(("promoted", "rejected"))).limit(1)
            last = session.scalar(scored)
            if self._scope == WRITERS:
                insulting = partial(is_insult, self._services.resources)
                self._new_words = words.find_new_words(session, insulting)
        self._voters = {ballot.user_id for ballot in ballots}
        self._report(0.4)
        fresh = [
            ballot for ballot in ballots if not last or ballot.number > last.result["last_choice"]
        ]
        self._result |= {
            "votes": len(ballots),
            "live": self._live.name,
            "new_words": len(self._new_words),
        }
        if fresh:
            self._result["new_choices"] = self._score_new_choices(fresh, earlier)
        unchanged = (
            last and not fresh and last.result["votes"] == len(ballots) and not self._must_go
        )
        if unchanged and last and self._live.name in (last.result["live"], last.result["model"]):
            return self._outcome("skipped", "No votes have changed since the last iteration.")
        return self._train(ballots)

    def _earlier_rankers(self, session: Session) -> list[Serving]:
        query = select(RankerVersion).filter_by(
            scope=self._scope, signature=self._signature, rejected=False
        )
        versions = session.scalars(query.order_by(RankerVersion.id.desc()).limit(_MODELS_COMPARED))
        return [rankers.load(version, self._signature) for version in versions]

    def _score_new_choices(self, fresh: list[Ballot], earlier: list[Serving]) -> dict[str, Any]:
        """Par4Sim's Tables 2 and 3: scores on choices that none of these rankers has seen."""
        lists = usage.tally(fresh, 0).usage.lists
        by_writer: dict[int, list[Ballot]] = defaultdict(list)
        for ballot in fresh:
            by_writer[ballot.user_id].append(ballot)
        writers = {}
        for user_id in sorted(by_writer, key=lambda u: -len(by_writer[u]))[:_WRITERS_COMPARED]:
            own = usage.tally(by_writer[user_id], 0).usage.lists
            writers[str(user_id)] = {
                "instances": len(own.votes),
                "positive": 100 * float(own.votes.mean()),
                "ndcg": own.ndcg(self._live.ranker),
            }
        compared = dict([rankers.SHIPPED, *earlier, self._live])
        return {
            "sentences": len({ballot.sentence for ballot in fresh}),
            "ndcg": {name: lists.ndcg(ranker) for name, ranker in compared.items()},
            "writers": writers,
        }

    def _train(self, ballots: list[Ballot]) -> Outcome:
        gated, from_empty = self._scope == WRITERS, self._live.ranker.from_empty
        items, needed = (
            len({b.item for b in ballots}),
            self._settings.retrain_min_lists if gated else 1,
        )
        if items < needed:
            reason = f"Too little data: {items} of {needed} lists have a chosen suggestion."
            return self._outcome("skipped", reason)
        tally = usage.tally(ballots, self._settings.position_bias)
        ballots.clear()  # the tally holds a copy, and training needs the memory

        def report(share: float) -> None:
            self._report(0.5 + 0.4 * share)

        if not gated:
            self._trained = tally.usage.fit(from_empty=from_empty, report=report)
            return self._outcome("promoted", "A study's own ranker has no gate.")
        later = tally.latest_sentences(_HELD_OUT)
        if later.all():
            return self._outcome("skipped", "Too little data: every choice is in one sentence.")
        self._trained = tally.usage.select(~later).fit(from_empty=from_empty, report=report)
        rival = LearnedRanker(from_empty=from_empty) if self._must_go else self._live.ranker
        general = JudgedLists.load(self._settings.models_dir / "general_set.npz")
        verdict = judge(self._trained, rival, tally.usage.select(later), general)
        self._result["scores"] = asdict(verdict)
        if verdict.objection:
            return self._outcome("rejected", verdict.objection)
        return self._outcome("promoted", "No worse on later choices, or on the general set.")

    def _outcome(self, status: str, reason: str) -> Outcome:
        return Outcome(status, reason, self._result, self._commit)

    def _commit(self, session: Session, outcome: Outcome) -> None:
        if self._scope == WRITERS:
            words.store_new_words(session, self._new_words)
        live = rankers.live_version(session, self._scope)
        live_id = live.id if live else None
        undisturbed = live_id == (self._live_version.id if self._live_version else None)
        if outcome.status == "promoted" and not undisturbed:
            outcome.status, outcome.reason = (
                "rejected",
                "An admin changed the live ranker meanwhile.",
            )
        if self._trained and self._trained.trees:
            version = RankerVersion(
                scope=self._scope,
                trees=self._trained.trees.to_bytes(),
                from_empty=self._trained.from_empty,
                signature=self._signature,
                replaced_id=live_id,
                rejected=outcome.status != "promoted",
                must_forget=self._votes_were_withdrawn(session),
            )
            session.add(version)
            session.flush()
            outcome.result["model"] = rankers.name_of(version.id)
            if outcome.status == "promoted":
                rankers.make_live(session, version, self._scope)
        if outcome.status != "promoted" and self._must_go and undisturbed:
            self._retire_live(session)
            outcome.reason += (
                f" {rankers.name_of(live_id)} learned from withdrawn votes or older features,"
                " so its starting point is live again."
            )

    def _votes_were_withdrawn(self, session: Session) -> bool:
        """Whether a writer deleted their data while this ranker was training on it."""
        voters = select(Vote.user_id).filter_by(scope=self._scope, counted=True).distinct()
        return not self._voters.issubset(session.scalars(voters))

    def _retire_live(self, session: Session) -> None:
        if self._live.ranker.from_empty:
            rankers.start_empty(session, self._signature, self._scope)
        else:
            rankers.make_live(session, None, self._scope)
