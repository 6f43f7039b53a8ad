"""The rule checks, spread over the machine's cores so that a GPU does not wait for them."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from ml.resources import Resources
from ml.rewriting.meaning.rules import Rules

_MOST_PROCESSES = 12  # each holds the word models


@cache
def _rules(models: Path) -> Rules:
    return Rules(Resources(models))


def _passes(models: Path, pair: tuple[str, str]) -> bool:
    return _rules(models).fault(*pair) is None


@contextmanager
def rule_pool(models: Path) -> Iterator[Callable[[Sequence[tuple[str, str]]], list[bool]]]:
    """Gives a function that says whether each (source, draft) passes."""
    with multiprocessing.Pool(min(os.cpu_count() or 1, _MOST_PROCESSES)) as pool:
        yield partial(pool.map, partial(_passes, models), chunksize=16)
