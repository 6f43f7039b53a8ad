"""Owns a process's model calls: the most urgent first, and like calls together in one batch."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeVar

from app.errors import Unavailable
from app.metrics import Metrics

if TYPE_CHECKING:
    from ml import Engine

T = TypeVar("T")
Q = TypeVar("Q")
LARGEST_BATCH = 4  # questions. A click may have to wait for a whole batch
_URGENT_THREADS = 2  # one click is in the neural model while the last is ranked
_MOST_AHEAD_OF_PREFETCH = 1
_OVERDUE_SECONDS = 0.5  # prefetches stop when a call has waited this long, or it might never run
# Most lists that are fetched ahead are never opened. When clicks and typing take this share of the
# model's time, fetching ahead would slow every click, and leave the worker no CPU at all.
_CROWDED, _RECENT_SECONDS = 0.4, 4.0
_BACKGROUND_SHARE = 4  # long work may fill a quarter of the queue
_LONG_TEXT = 20_000  # characters; a click should not wait for more to be read
logger = logging.getLogger(__name__)


class Priority(IntEnum):
    CLICK = 1
    ANALYZE = 2
    PREFETCH = 3
    BATCH = 4
    LONG_TEXT = 5
    REWRITE = 6

    @classmethod
    def to_read(cls, text: str, if_short: "Priority") -> "Priority":
        return cls.LONG_TEXT if len(text) > _LONG_TEXT else if_short

    @property
    def is_urgent(self) -> bool:
        return self < Priority.PREFETCH

    @property
    def is_slow(self) -> bool:
        """One such call takes as long as ten clicks, so they have a thread of their own."""
        return self > Priority.BATCH


@dataclass(eq=False)
class _Call:
    priority: Priority
    work: Callable[["Engine", list[Any]], list[Any]]
    questions: Sequence[Any]
    arrived: float = field(default_factory=time.monotonic)
    answers: Future[list[Any]] = field(default_factory=Future)


def _first_batch(calls: Sequence[_Call], largest: int = LARGEST_BATCH) -> list[_Call]:
    """The most urgent call, with as many like it as fit."""
    if not (first := min(calls, key=lambda call: call.priority, default=None)):
        return []
    batch, size = [first], len(first.questions)
    for call in calls:
        alike = call.work is first.work and call.priority is first.priority
        if alike and call is not first and size + len(call.questions) <= largest:
            batch.append(call)
            size += len(call.questions)
    return batch


class _Usage:
    """The share of the last few seconds that was spent, with older seconds counting less."""

    def __init__(self) -> None:
        self._latest = (0.0, time.monotonic())

    @property
    def share(self) -> float:
        share, then = self._latest
        return share * math.exp((then - time.monotonic()) / _RECENT_SECONDS)

    def add(self, seconds: float) -> None:
        self._latest = (self.share + 1 - math.exp(-seconds / _RECENT_SECONDS), time.monotonic())


class ModelScheduler:
    def __init__(
        self, load: Callable[[], "Engine"], capacity: int, metrics: Metrics | None = None
    ) -> None:
        self._load = load
        self._capacity = capacity
        self._metrics = metrics or Metrics()
        self._metrics.model_queue.set_function(lambda: self.waiting)
        self._calls: list[_Call] = []  # in order of arrival
        self._changed = threading.Condition()
        self._asked_for = _Usage()  # by clicks and typing
        self._thread: threading.Thread | None = None
        self._closing = False
        self._engine: Engine | None = None
        self.ready = False
        self.failure: str | None = None

    @property
    def waiting(self) -> int:
        return len(self._calls)

    def start(self) -> None:
        """Begin loading the models. Calls made meanwhile wait for them."""
        with self._changed:
            if not self._thread:
                self._thread = threading.Thread(target=self._run, name="models", daemon=True)
                self._thread.start()

    def call(self, priority: Priority, work: Callable[["Engine"], T]) -> T:
        return self.call_batched(priority, lambda engine, _: [work(engine)], [None])[0]

    def call_batched(
        self,
        priority: Priority,
        work: Callable[["Engine", list[Q]], list[T]],
        questions: Sequence[Q],
    ) -> list[T]:
        """An answer for each question. Waiting calls with the same `work` run as one."""
        self.start()
        call = _Call(priority, work, questions)
        with self._changed:
            self.admit(priority)
            self._calls.append(call)
            self._changed.notify_all()
        return call.answers.result()

    def admit(self, priority: Priority) -> None:
        """Raise if there is no room. Asking early saves the work that would lead up to a call."""
        with self._changed:
            has_room = self._has_room(priority)
        if not has_room:
            self._metrics.model_refusals.labels(priority.name.lower()).inc()
            raise Unavailable("Plainer is busy. Try again in a moment.", retry_after=2)

    def close(self) -> None:
        """Waiting calls are answered first."""
        if self._thread:
            with self._changed:
                self._closing = True
                self._changed.notify_all()
            self._thread.join()
            self._thread, self._closing = None, False

    def _has_room(self, priority: Priority) -> bool:
        if self.waiting >= self._capacity:
            return False
        if priority is Priority.PREFETCH:
            ahead = [call for call in self._calls if not call.priority.is_slow]
            overdue = ahead and time.monotonic() - ahead[0].arrived > _OVERDUE_SECONDS
            crowded = self._asked_for.share > _CROWDED
            return len(ahead) <= _MOST_AHEAD_OF_PREFETCH and not overdue and not crowded
        if priority > Priority.PREFETCH:
            alike = sum(call.priority is priority for call in self._calls)
            return alike < max(1, self._capacity // _BACKGROUND_SHARE)
        return True

    def _run(self) -> None:
        try:
            self._engine = self._load()
            self.ready = True
        except Exception as error:
            self.failure = f"The models did not load: {error} Restart Plainer once that is fixed."
            logger.error(self.failure)
        lanes = [self._next_urgent] * _URGENT_THREADS + [self._next_patient, self._next_slow]
        threads = [threading.Thread(target=self._serve, args=[n], daemon=True) for n in lanes]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def _serve(self, choose: Callable[[], list[_Call]]) -> None:
        while True:
            with self._changed:
                while not (batch := choose()):
                    if self._closing and not self._calls:
                        return
                    self._changed.wait()
                self._calls = [call for call in self._calls if call not in batch]
                self._changed.notify_all()
            label = batch[0].priority.name.lower()
            for call in batch:
                self._metrics.model_wait.labels(label).observe(time.monotonic() - call.arrived)
            self._metrics.model_calls.labels(label).inc(len(batch))
            started = time.monotonic()
            self._answer(batch)
            self._metrics.model_seconds.labels(label).observe(took := time.monotonic() - started)
            if batch[0].priority.is_urgent:
                with self._changed:
                    self._asked_for.add(took)

    def _next_urgent(self) -> list[_Call]:
        """This thread's share alone, or the other would idle while a whole batch waited on one."""
        urgent = [call for call in self._calls if call.priority.is_urgent]
        return _first_batch(urgent, min(len(urgent) // _URGENT_THREADS, LARGEST_BATCH))

    def _next_patient(self) -> list[_Call]:
        return _first_batch([call for call in self._unhurried() if not call.priority.is_slow])

    def _next_slow(self) -> list[_Call]:
        return [call for call in self._unhurried() if call.priority.is_slow][:1]

    def _unhurried(self) -> list[_Call]:
        """No other call starts while an urgent one waits."""
        return [] if any(call.priority.is_urgent for call in self._calls) else self._calls

    def _answer(self, batch: list[_Call]) -> None:
        try:
            if self._engine is None:
                raise Unavailable(self.failure or "")
            answers = batch[0].work(self._engine, [q for call in batch for q in call.questions])
        except Exception as error:
            if len(batch) == 1:
                batch[0].answers.set_exception(error)
            else:  # one caller's fault must not fail the others, or show them its message
                for call in batch:
                    self._answer([call])
            return
        for call in batch:
            size = len(call.questions)
            call.answers.set_result(answers[:size])
            answers = answers[size:]
