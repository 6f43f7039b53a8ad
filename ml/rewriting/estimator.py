"""The difficulty estimator, in CTranslate2 int8."""

import hashlib
import threading
from collections.abc import Sequence
from pathlib import Path

from cachetools import LRUCache

from ml.neural.encoder import Encoder
from ml.rewriting.grading import grade_texts
from ml.rewriting.word_level import WordLevel

_CACHED_SENTENCES = 5_000


class Estimator:
    def __init__(self, folder: Path, word_level: WordLevel) -> None:
        self._encoder, self._word_level = Encoder(folder), word_level
        self._levels: LRUCache[bytes, float] = LRUCache(_CACHED_SENTENCES)
        self._lock = threading.Lock()

    def level(self, sentence: str) -> float:
        """The CEFR level. One sentence at a time, so that no neighbour's padding can move it."""
        key = hashlib.blake2b(sentence.encode(), digest_size=16).digest()
        with self._lock:
            level = self._levels.get(key)
        if level is None:
            [neural] = self._encoder.linear("level", self._encoder.states(sentence).mean(0))
            level = self._word_level.blend(sentence, float(neural))
            with self._lock:
                self._levels[key] = level
        return level

    def grades(self, texts: Sequence[str]) -> list[float]:
        return grade_texts(texts, lambda sentences: list(map(self.level, sentences)))
