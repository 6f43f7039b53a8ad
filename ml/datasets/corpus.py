"""Wikipedia text in WikiExtractor format, and the paper's list of phrases."""

import bz2
import re
from collections.abc import Iterator
from pathlib import Path

from ml.errors import InvalidInput
from ml.text.tokens import token_texts

_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"][a-z0-9)\"][.!?]) (?=[A-Z\"])")
_SHORTEST_PARAGRAPH = 40  # shorter lines are titles and list debris


def read_sentences(data: Path, wiki: str) -> Iterator[list[str]]:
    """Tokenised sentences of `enwiki` or `simplewiki`, with their capitals."""
    files = sorted((data / "corpus").glob(f"{wiki}.*.txt.bz2"))
    if not files:
        raise InvalidInput(f"No {wiki}.*.txt.bz2 in {data / 'corpus'}. Check --data.")
    for path in files:
        with bz2.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                if len(line) >= _SHORTEST_PARAGRAPH and not line.startswith("<"):
                    yield from map(token_texts, _SENTENCE_END.split(line))


def read_phrases(data: Path) -> set[str]:
    text = (data / "wordlists/mwe-list/allMwe.txt").read_text("utf-8", errors="replace")
    phrases = (" ".join(line.lower().split()) for line in text.splitlines())
    return {phrase for phrase in phrases if re.fullmatch(r"[a-z'-]+( [a-z'-]+){1,3}", phrase)}
