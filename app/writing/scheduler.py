"""One thread owns a process's model calls, and takes the most urgent first."""

import itertools
import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeVar

from app.errors import Unavailable

if TYPE_CHECKING:
    from ml import Engine

T = TypeVar("T")
_Call = tuple[int, int, Callable[["Engine"], Any] | None, Future[Any]]
_MOST_AHEAD_OF_PREFETCH = 1
logger = logging.getLogger(__name__)


class Priority(IntEnum):
    CLICK = 1
    ANALYZE = 2
    PREFETCH = 3
    BATCH = 4


class ModelScheduler:
    def __init__(self, load: Callable[[], "Engine"], capacity: int) -> None:
        self._load = load
        self._capacity = capacity
        self._calls: queue.PriorityQueue[_Call] = queue.PriorityQueue()
        self._arrivals = itertools.count()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self.ready = False
        self.failure: str | None = None

    @property
    def waiting(self) -> int:
        return self._calls.qsize()

    def start(self) -> None:
        """Begin loading the models. Calls made meanwhile wait for them."""
        with self._lock:
            if not self._thread:
                self._thread = threading.Thread(target=self._run, name="models", daemon=True)
                self._thread.start()

    def call(self, priority: Priority, work: Callable[["Engine"], T]) -> T:
        self.start()
        limit = _MOST_AHEAD_OF_PREFETCH + 1 if priority is Priority.PREFETCH else self._capacity
        future: Future[T] = Future()
        with self._lock:
            if self.waiting >= limit:
                raise Unavailable("Plainer is busy. Try again in a moment.", retry_after=2)
            self._calls.put((priority, next(self._arrivals), work, future))
        return future.result()

    def close(self) -> None:
        if self._thread:
            self._calls.put((max(Priority) + 1, next(self._arrivals), None, Future()))
            self._thread.join()
            self._thread = None

    def _run(self) -> None:
        engine = None
        try:
            engine = self._load()
            self.ready = True
        except Exception as error:
            self.failure = f"The models did not load: {error} Restart Plainer once that is fixed."
            logger.error(self.failure)
        while True:
            *_, work, future = self._calls.get()
            if work is None:
                return
            try:
                if engine is None:
                    raise Unavailable(self.failure or "")
                future.set_result(work(engine))
            except Exception as error:
                future.set_exception(error)
