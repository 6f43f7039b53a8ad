"""The difficulty estimator, in CTranslate2 int8."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path

from cachetools import LRUCache

from ml.neural.encoder import Encoder
from ml.rewriting.grading import grade_texts

_CACHED_SENTENCES = 20_000


class Estimator:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder)
        self._levels: LRUCache[bytes, float] = LRUCache(_CACHED_SENTENCES)
        self._lock = threading.Lock()

    def level(self, sentence: str) -> float:
        """The CEFR level. One sentence at a time, so that no neighbour's padding can move it."""
        key = hashlib.blake2b(sentence.encode(), digest_size=16).digest()
        with self._lock:
            level = self._levels.get(key)
        if level is None:
            level = float(self._encoder.linear("level", self._encoder.states(sentence).mean(0))[0])
            with self._lock:
                self._levels[key] = level
        return level

    def grades(self, texts: Sequence[str]) -> list[float]:
        return grade_texts(texts, lambda sentences: list(map(self.level, sentences)))
