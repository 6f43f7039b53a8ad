"""Writers at work on one web process and PostgreSQL, while the worker rewrites and retrains."""

import asyncio
import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice, product

import numpy as np

from app.benchmarks.cluster import Cluster, Web, postgres_cluster
from app.benchmarks.retraining import fill_log
from app.benchmarks.writers import Caller, Tally, Writer, add_writer, connect, paragraphs
from app.errors import Unavailable
from app.services import Services
from ml.evaluation.report import Report

_TURN_SECONDS = 5
_IDLE_CLICKS, _WARM_UP_CLICKS = 60, 10
_LOGGED_CHOICES, _PARAGRAPHS_TO_REWRITE = 20_000, 300
_COLUMNS = [
    "Writers",
    "Also graded",
    "suggest, median ms",
    "95th percentile",
    "Over the idle median",
    "analyze, 95th percentile",
    "Errors",
    "Refused",
    "Fetched ahead",
    "Not fetched",
    "Jobs running",
    "Sentences rewritten",
]


def _ms(tally: Tally, kind: str, percentile: int) -> float:
    return 1000 * float(np.percentile(tally.seconds[kind] or [np.nan], percentile))


async def _work(
    writer: Writer, texts: Iterator[str], turns: int, chance: random.Random, grading: bool
) -> None:
    """Turns start on time however slow the last was, so a slow server gets no less load."""

    async def turn(delay: float, pause: float) -> None:
        await asyncio.sleep(delay)
        await writer.take_turn(next(texts), pause, grading=grading)

    offset = chance.uniform(0, _TURN_SECONDS)
    await asyncio.gather(
        *(turn(offset + n * _TURN_SECONDS, chance.uniform(0.5, 4)) for n in range(turns))
    )


class _Jobs:
    """Keeps a long rewrite and a retrain in the worker, and counts how often both were running."""

    def __init__(self, admin: Caller, text: str) -> None:
        self._admin, self._text = admin, text
        self._rewrite = self._iteration = ""
        self.both_running: list[bool] = []
        self.sentences = 0

    async def check(self) -> bool:
        call, unfinished = self._admin.call, ("queued", "running")
        rewrite = self._rewrite and await call("GET", f"{self._rewrite}?skip=1000000")
        if not rewrite or rewrite["status"] not in unfinished:
            rewrite = await call("POST", "/rewrites", {"text": self._text, "grade": 5})
        iteration = self._iteration and await call("GET", self._iteration)
        if not iteration or iteration["status"] not in unfinished:
            iteration = await call("POST", "/admin/iterations")
        if not (rewrite and iteration):
            return False  # the server is past its capacity
        self._rewrite = f"/rewrites/{rewrite['id']}"
        self._iteration, self.sentences = f"/admin/iterations/{iteration['id']}", rewrite["done"]
        self.both_running.append(rewrite["status"] == iteration["status"] == "running")
        return self.both_running[-1]

    async def warm_up(self) -> None:
        """Until the worker has loaded its models, and is at work on both jobs."""
        for _ in range(300):
            if await self.check() and self.sentences:
                return
            await asyncio.sleep(1)
        raise Unavailable("The worker never ran a rewrite and a retrain at once.")

    async def keep_up(self) -> None:
        while True:
            await self.check()
            await asyncio.sleep(1)


async def _measure(cluster: Cluster, web: Web, crowds: Sequence[int], seconds: int) -> Report:
    texts, chance = paragraphs(), random.Random(0)
    async with connect(web.url) as client:
        admin = Caller(client, cluster.admin_token)
        writers = [await add_writer(admin, client, f"writer {n}") for n in range(max(crowds))]
        alone = writers[0]
        for clicks in (_WARM_UP_CLICKS, _IDLE_CLICKS):
            alone.tally = Tally()
            for text in islice(texts, clicks):
                for question in (await alone.analyze(text))[-1:]:
                    await alone.click(question)
        idle = _ms(alone.tally, "suggest", 50)
        title = f"Simulated writers. On the idle server, suggest's median is {idle:.0f} ms"
        report = Report(title, _COLUMNS, places=1)
        jobs = _Jobs(admin, "\n\n".join(islice(texts, _PARAGRAPHS_TO_REWRITE)))
        await jobs.warm_up()
        keeping = asyncio.create_task(jobs.keep_up())
        for crowd, grading in product(crowds, (False, True)):
            tally, jobs.both_running, before = Tally(), [], jobs.sentences
            for writer in writers:
                writer.tally = tally
            turns = max(1, seconds // _TURN_SECONDS)
            await asyncio.gather(
                *(_work(w, texts, turns, chance, grading) for w in writers[:crowd])
            )
            dropped = tally.refused.pop("prefetch", 0)
            counts = tally.failed.total(), tally.refused.total(), len(tally.seconds["prefetch"])
            report.rows.append([
                str(crowd), "yes" if grading else "no",
                _ms(tally, "suggest", 50), _ms(tally, "suggest", 95),
                _ms(tally, "suggest", 95) / idle, _ms(tally, "analyze", 95),
                *map(str, (*counts, dropped)), f"{np.mean(jobs.both_running):.0%}",
                str(jobs.sentences - before),
            ])  # fmt: skip
        keeping.cancel()
    return report


def measure_load(crowds: Sequence[int], seconds: int) -> Report:
    with postgres_cluster() as cluster:
        web, _ = cluster.web(), cluster.run("worker")
        with closing(Services(cluster.settings)) as services:
            fill_log(services, _LOGGED_CHOICES)
        web.wait_until_ready()
        return asyncio.run(_measure(cluster, web, crowds, seconds))
