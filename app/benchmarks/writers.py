"""Simulated writers, who call a running server as the editor's page does."""

import asyncio
import random
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from itertools import cycle
from typing import Any

import httpx

from ml.datasets.pairs import read_written

_SENTENCES_IN_PARAGRAPH = 3
_GRADING_PAUSE = 0.4  # from the page's asking for highlights to its asking for hard sentences
Question = dict[str, Any]


def paragraphs() -> Iterator[str]:
    """The project's hard sentences. Thousands pass before one returns, so none is cached."""
    sentences = sorted({pair.source for pair in read_written()})
    random.Random(0).shuffle(sentences)
    starts = range(0, len(sentences), _SENTENCES_IN_PARAGRAPH)
    return cycle(" ".join(sentences[n : n + _SENTENCES_IN_PARAGRAPH]) for n in starts)


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    refused: Counter[str] = field(default_factory=Counter)  # politely, with Retry-After
    failed: Counter[str] = field(default_factory=Counter)


class Caller:
    def __init__(self, client: httpx.AsyncClient, token: str) -> None:
        self._client, self._headers = client, {"Authorization": f"Bearer {token}"}
        self.tally = Tally()

    async def call(self, method: str, path: str, body: object = None, kind: str = "other") -> Any:
        """The reply's JSON, or None if there is none."""
        started = time.perf_counter()
        try:
            reply = await self._client.request(
                method, f"/api/v1{path}", json=body, headers=self._headers
            )
        except httpx.TransportError:
            self.tally.failed[kind] += 1
            return None
        if reply.is_success:
            self.tally.seconds[kind].append(time.perf_counter() - started)
            return reply.json() if reply.content else None
        is_busy = reply.status_code in (
            HTTPStatus.SERVICE_UNAVAILABLE,
            HTTPStatus.TOO_MANY_REQUESTS,
        )
        polite = is_busy and "Retry-After" in reply.headers
        (self.tally.refused if polite else self.tally.failed)[kind] += 1
        return None


class Writer(Caller):
    async def analyze(self, text: str) -> list[Question]:
        """A question for each highlight, with its sentence alone."""
        found = await self.call("POST", "/analyze", {"text": text}, "analyze")
        return [
            {
                "text": text[sentence["start"] : sentence["end"]],
                "start": mark["start"] - sentence["start"],
                "end": mark["end"] - sentence["start"],
            }
            for sentence in (found["sentences"] if found else [])
            for mark in found["highlights"]
            if sentence["start"] <= mark["start"] < sentence["end"]
        ]

    async def fetch_ahead(self, questions: list[Question]) -> None:
        """One at a time, and no more once one is refused."""
        for question in questions:
            if not await self.call("POST", "/suggest", {**question, "prefetch": True}, "prefetch"):
                return

    async def grade(self, text: str, after: float = 0) -> None:
        await asyncio.sleep(after)
        await self.call("POST", "/grade", {"text": text}, "grade")

    async def click(self, question: Question) -> None:
        if shown := await self.call("POST", "/suggest", question, "suggest"):
            await self.call("POST", f"/suggestions/{shown['id']}/seen")
            best = next((candidate["text"] for candidate in shown["candidates"]), None)
            choice = {"id": str(uuid.uuid4()), "suggestion_id": shown["id"], "text": best}
            await self.call("POST", "/choices", {**choice, "action": "accept" if best else "keep"})

    async def take_turn(self, text: str, pause: float, *, grading: bool) -> None:
        """The click is on the one word that was not fetched ahead, which is the slow case."""
        if questions := await self.analyze(text):
            async with asyncio.TaskGroup() as meanwhile:
                meanwhile.create_task(self.fetch_ahead(questions[:-1]))
                if grading:
                    meanwhile.create_task(self.grade(text, after=_GRADING_PAUSE))
                await asyncio.sleep(pause)
                await self.click(questions[-1])


def connect(url: str) -> httpx.AsyncClient:
    # The server drops a connection after five idle seconds, and a browser would send again.
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=8, keepalive_expiry=2)
    return httpx.AsyncClient(base_url=url, timeout=60, limits=limits, trust_env=False)


async def add_writer(admin: Caller, client: httpx.AsyncClient, name: str) -> Writer:
    return Writer(client, (await admin.call("POST", "/admin/users", {"name": name}))["token"])
