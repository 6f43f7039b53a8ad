"""How soon a web process is ready, and what it holds as the requests add up."""

import asyncio
import time
from statistics import median

from app.benchmarks.cluster import Cluster, Web, temporary_cluster
from app.benchmarks.writers import Caller, add_writer, connect, paragraphs
from app.errors import Unavailable
from app.server.free_memory import RETURN_SECONDS
from ml.evaluation.report import Report

_STARTS, _READINGS, _WRITERS = 3, 10, 4
_PAUSES, _TURNS_PER_GRADE, _TURNS_PER_REWRITE = 12, 5, 25


def measure_start() -> Report:
    with temporary_cluster() as cluster:
        web, seconds = cluster.web(), []
        web.wait_until_ready()  # this start fills the cache and makes the database
        for _ in range(_STARTS):
            web.stop()
            started = time.perf_counter()
            web.start()
            web.wait_until_ready()
            seconds.append(time.perf_counter() - started)
        columns = ["Median, s", "Slowest, s", "Memory, MB"]
        row: list[str | float] = [median(seconds), max(seconds), web.megabytes()]
        return Report(f"From the command to /readyz, {_STARTS} starts", columns, [row], places=1)


async def _measure(cluster: Cluster, web: Web, requests: int) -> Report:
    columns = ["Requests", "Memory, MB", "Peak, MB"]
    report, texts = Report("A web process with every model loaded", columns, places=0), paragraphs()
    async with connect(web.url) as client:
        admin = Caller(client, cluster.admin_token)
        writers = [await add_writer(admin, client, f"writer {n}") for n in range(_WRITERS)]
        for turn, text in enumerate(texts):
            writer = writers[turn % _WRITERS]
            for typed in range(1, _PAUSES):  # the page sends the paragraph at each pause in typing
                await writer.analyze(text[: len(text) * typed // _PAUSES])
            for question in (await writer.analyze(text))[-1:]:
                await writer.click(question)
                if not turn % _TURNS_PER_REWRITE:
                    await writer.call("POST", "/rewrite", {"text": question["text"], "grade": 4})
            if not turn % _TURNS_PER_GRADE:
                await writer.grade(text)
            if trouble := writer.tally.failed + writer.tally.refused:
                raise Unavailable(f"Requests failed: {dict(trouble)}. {web.log.read_text()}")
            sent = sum(len(each) for w in writers for each in w.tally.seconds.values())
            if sent >= len(report.rows) * requests / _READINGS:
                await asyncio.sleep(RETURN_SECONDS + 1)  # to read what it holds at rest
                report.rows.append([f"{sent:,}", web.megabytes(), web.peak_megabytes()])
            if sent >= requests:
                break
    return report


def measure_memory(requests: int) -> Report:
    with temporary_cluster() as cluster:
        web = cluster.web()
        web.wait_until_ready()
        return asyncio.run(_measure(cluster, web, requests))
