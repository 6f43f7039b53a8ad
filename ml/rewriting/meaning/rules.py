"""Every check that needs no neural model. Training filters pairs and pays rewards with them."""

from functools import lru_cache

from ml.resources import Resources
from ml.rewriting.meaning.content import changed_content
from ml.rewriting.meaning.kinship import Kinship
from ml.rewriting.meaning.logic import changed_logic
from ml.rewriting.meaning.names import changed_literal, changed_name
from ml.rewriting.meaning.numbers import changed_number
from ml.rewriting.meaning.reading import Fault, Reading

_read = lru_cache(maxsize=16)(Reading.of)  # a source is read once for all its drafts


class Rules:
    def __init__(self, resources: Resources) -> None:
        self._words = resources.words
        self.kinship = Kinship(resources)

    def fault(self, source: str, draft: str) -> Fault | None:
        before, after = _read(source), _read(draft)
        if not before.words or not after.words:
            return Fault("content", "was empty")
        return (
            changed_number(before, after)
            or changed_literal(before, after)
            or changed_name(before, after, self._words)
            or changed_logic(before, after, self.kinship)
            or changed_content(before, after, self.kinship, self._words)
        )
