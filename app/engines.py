"""The engine as a command loads it, and as a server does."""

import gc
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NoReturn

from app.settings import Settings
from ml import Engine
from ml.errors import ModelUnavailable
from ml.neural.prepare import prepare_all, prepare_masked_lm

# Steps of niceness. Python runs one thread at a time, and all requests wait if it loses its core.
_WORDS_BELOW_REQUESTS, _SENTENCES_BELOW_WORDS = 3, 7
logger = logging.getLogger(__name__)


class _WordsOnly(Engine):
    """A request must not try the download again, because every click would wait behind it."""

    def __init__(self, reason: str, **options: Any) -> None:
        super().__init__(**options)
        self._reason = reason

    @property
    def rewriter(self) -> NoReturn:
        raise ModelUnavailable(self._reason)


def _options(settings: Settings) -> dict[str, Any]:
    return {
        "cache_dir": settings.cache_dir,
        "models": settings.models_dir,
        "ppdb_table": settings.ppdb_table,
    }


def load_engine(settings: Settings) -> Engine:
    """The rewriting models load on first use."""
    return Engine(**_options(settings))


def _give_way(steps: int) -> None:
    """On Linux niceness is a thread's own, and a model's threads take it from their maker."""
    if sys.platform == "linux":
        os.nice(steps)


def _load_all(settings: Settings, without_rewriting: str | None) -> Engine:
    _give_way(_WORDS_BELOW_REQUESTS)
    if without_rewriting:
        return _WordsOnly(without_rewriting, **_options(settings))
    engine = load_engine(settings)
    _give_way(_SENTENCES_BELOW_WORDS)
    engine.rewriter  # noqa: B018 - reading it loads it
    return engine


def _load_for_good(settings: Settings, without_rewriting: str | None) -> Engine:
    # The tables are millions of objects that never die. Searching them for cycles would slow the
    # start, and later stop every request for a moment at each full collection.
    gc.disable()
    try:
        with ThreadPoolExecutor(1) as spare:  # its niceness cannot be taken back
            return spare.submit(_load_all, settings, without_rewriting).result()
    finally:
        gc.freeze()
        gc.enable()


def prepare_to_serve(settings: Settings) -> tuple[Callable[[], Engine], str | None]:
    """Fill the cache. Returns what loads every model, and why sentences cannot be rewritten.

    An install with no network, upgraded from a release with fewer models, still serves words.
    """
    prepare_masked_lm(settings.cache_dir)
    reason = None
    try:
        prepare_all(settings.cache_dir, settings.models_dir)
    except ModelUnavailable as error:
        reason = f"Grading and rewriting sentences are off. {error}"
        logger.error(reason)
    return partial(_load_for_good, settings, reason), reason
