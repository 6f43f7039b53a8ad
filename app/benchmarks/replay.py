"""Replays people's votes through the real logging and retraining code, round by round."""

import random
import uuid
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from app.accounts import users
from app.benchmarks.sandbox import sandbox
from app.jobs import lifecycle
from app.learning import iteration, log, preferences, rankers
from app.learning.tables import WRITERS
from app.services import Services
from ml import Engine
from ml.datasets.substitution import Item, sentence_key
from ml.evaluation.report import Report
from ml.grades import DEFAULT_GRADE
from ml.ranking.adaptation import Adaptation
from ml.ranking.ndcg import mean_ndcg, vote_gains
from ml.results import Suggestions

ROUNDS = 9
_WRITERS = 50  # LexMTurk has fifty answers an item


class RoundScore(NamedTuple):
    """NDCG@10 of three orders of the same lists, against the human votes."""

    served: float
    trigram: float
    shipped: float


def _split(items: list[Item], chance: random.Random) -> list[list[Item]]:
    sentences = sorted({sentence_key(item.text) for item in items})
    chance.shuffle(sentences)
    round_of = {sentence: place % ROUNDS for place, sentence in enumerate(sentences)}
    return [[i for i in items if round_of[sentence_key(i.text)] == n] for n in range(ROUNDS)]


def _score(items: list[Item], lists: list[Suggestions]) -> RoundScore:
    rows = [(item, c) for item, found in zip(items, lists, strict=True) for c in found.candidates]
    gains = vote_gains([item.votes.get(c.text.lower(), 0) for item, c in rows])
    sizes = [len(found.candidates) for found in lists]
    orders = np.array(
        [(c.score, c.evidence.trigram_score, c.evidence.shipped_score) for _, c in rows]
    )
    return RoundScore(*(mean_ndcg(gains, order, sizes) or 0.0 for order in orders.T))


class _Replay:
    def __init__(self, services: Services, engine: Engine, seed: int, random_share: float) -> None:
        self._services, self._engine, self.chance = services, engine, random.Random(seed)
        with services.database.begin() as session:
            self._writers = [users.create(session, f"simulated {n}").id for n in range(_WRITERS)]
        self._careless = set(self._writers[: round(_WRITERS * random_share)])

    def play(self, items: list[Item]) -> RoundScore:
        services, signature = self._services, self._services.feature_signature
        lists = []
        with services.database.begin() as session:
            live = rankers.serving(session, signature)
            shared = Adaptation(
                live.ranker, lambda lemma, pos: preferences.learned(session, lemma, pos)
            )
            for item in items:
                found = self._engine.suggester.suggest(
                    item.text, item.start, item.end, DEFAULT_GRADE, shared
                )
                lists.append(found)
                offered = [candidate.text.lower() for candidate in found.candidates]
                answers = [word for word, votes in item.votes.items() for _ in range(int(votes))][
                    :_WRITERS
                ]
                for writer, answer in zip(
                    self.chance.sample(self._writers, len(answers)), answers, strict=True
                ):
                    text = (
                        self.chance.choice(offered)
                        if writer in self._careless and offered
                        else answer
                    )
                    shown = log.new_list(
                        writer, item.text, DEFAULT_GRADE, found, live.name, signature
                    )
                    log.record_list(session, shown)
                    action = "accept" if text in offered else "own"
                    log.record_choice(session, writer, str(uuid.uuid4()), shown.id, action, text)
        return _score(items, lists)

    def retrain(self) -> None:
        job = lifecycle.submit(self._services.database, iteration.KIND, WRITERS, "replay")
        iteration.run(self._services, job.id)
        with self._services.database.begin() as session:
            if (last := iteration.latest(session)) and last.status == "failed":
                raise RuntimeError(f"An iteration of the replay failed: {last.reason}")


def replay(
    engine: Engine, items: list[Item], seed: int, *, from_empty: bool, random_share: float = 0.0
) -> list[RoundScore]:
    """Each round is scored before it is trained on."""
    with sandbox(engine) as services:
        if from_empty:
            with services.database.begin() as session:
                rankers.start_empty(session, services.feature_signature)
        run = _Replay(services, engine, seed, random_share)
        scores: list[RoundScore] = []
        for batch in _split(items, run.chance):
            if scores:
                run.retrain()
            scores.append(run.play(batch))
        return scores


def replay_from_empty(
    engine: Engine, items: list[Item], seeds: int, report: Callable[[str], None]
) -> Report:
    runs = []
    for seed in range(seeds):
        runs.append(replay(engine, items, seed, from_empty=True))
        report(f"from empty, seed {seed}: {runs[-1][-1].served:.1f} in the last round")
    means, spread = np.mean(runs, axis=0), np.std(runs, axis=0)
    rows = [[str(n + 1), means[n, 0], spread[n, 0], *means[n, 1:]] for n in range(ROUNDS)]
    columns = ["Round", "Learned order", "Spread over seeds", "Trigram order", "Shipped order"]
    return Report(
        f"Replay from an empty ranker: NDCG@10, mean of {seeds} seeds", columns, rows, places=1
    )


def replay_from_shipped(
    engine: Engine, items: list[Item], seeds: int, report: Callable[[str], None]
) -> Report:
    """`items` must be ones that the shipped ranker never trained on."""
    columns = [
        "Simulated writers",
        "Last round",
        "Shipped, unchanged",
        "Rounds 2 to 9",
        "Shipped, unchanged",
    ]
    table = Report(
        f"Replay from the shipped ranker: NDCG@10, mean of {seeds} seeds", columns, places=2
    )
    for name, share in (("all as the data has them", 0.0), ("a fifth choose at random", 0.2)):
        report(f"from shipped: {name}")
        runs = [
            replay(engine, items, seed, from_empty=False, random_share=share)
            for seed in range(seeds)
        ]
        means = np.mean(runs, axis=0)
        table.rows.append(
            [name, means[-1, 0], means[-1, 2], means[1:, 0].mean(), means[1:, 2].mean()]
        )
    return table
