"""The engine as a command loads it, and as a server does."""

import gc
import logging
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from app.settings import Settings
from ml import Engine
from ml.errors import ModelUnavailable
from ml.neural.prepare import prepare_all, prepare_masked_lm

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


def _load_for_good(settings: Settings, without_rewriting: str | None) -> Engine:
    # The tables are millions of objects that never die. Searching them for cycles would slow the
    # start, and later stop every request for a moment at each full collection.
    gc.disable()
    try:
        if without_rewriting:
            return _WordsOnly(without_rewriting, **_options(settings))
        engine = load_engine(settings)
        engine.rewriter  # noqa: B018 - reading it loads it
        return engine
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
