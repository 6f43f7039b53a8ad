"""A draft as a list of changes to its source, so that some can be kept and others undone."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ml.rewriting.meaning.reading import lemma_of
from ml.text.articles import indefinite_article

LONGEST_CHANGE = 6  # tokens on either side
_TOKEN = re.compile(r"\s*(?:\w+(?:[-'.,:]\w+)*|\S)")  # each keeps the space before it
_UNLEMMATISED = frozenset("is are was were be been being am has have had".split())


def _plain(token: str) -> str:
    word = token.strip().lower()
    return "a" if word == "an" else word


def lemmas(words: Iterable[str]) -> list[str]:
    return [word if word in _UNLEMMATISED else lemma_of(word) for word in words]


def markup(text: str) -> list[str]:
    """Its signs, apart from those that join and end clauses."""
    return re.findall(r"[^\w\s,.;:—–-]", text)


class Change(NamedTuple):
    start: int  # the source's tokens
    end: int
    tokens: tuple[str, ...]
    # The neighbours as the draft has them: it knows "a" from "an", and where a capital goes.
    before: str
    after: str

    @property
    def words(self) -> list[str]:
        return list(map(_plain, self.tokens))

    @property
    def gist(self) -> tuple[int, int, str]:
        """What it does, apart from spaces, capitals and neighbours."""
        return self.start, self.end, " ".join(self.words)

    def touches(self, other: "Change") -> bool:
        return self.start <= other.end and other.start <= self.end


class Editable:
    def __init__(self, source: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(f" {source}")
        self.words = list(map(_plain, self._tokens))

    def text(self, start: int, end: int | None) -> str:
        return "".join(self._tokens[start:end])

    def has_capitals(self, start: int, end: int) -> bool:
        """Apart from the one that opens the sentence."""
        return any(map(str.isupper, self.text(start, end)[2 * (start == 0) :]))

    def changes(self, draft: str) -> list[Change]:
        tokens = _TOKEN.findall(f" {draft}")
        padded = ["", *tokens, ""]
        matcher = SequenceMatcher(None, self.words, list(map(_plain, tokens)), autojunk=False)
        return [
            Change(start, end, tuple(tokens[first:last]), padded[first], padded[last + 1])
            for action, start, end, first, last in matcher.get_opcodes()
            if action != "equal"
        ]

    def trimmed(self, change: Change) -> Change:
        """Without the words that it leaves as they are, which is how `changes` would find it."""
        start, end, tokens, before, after = change
        while tokens and start < end and _plain(tokens[0]) == self.words[start]:
            start, before, tokens = start + 1, tokens[0], tokens[1:]
        while tokens and start < end and _plain(tokens[-1]) == self.words[end - 1]:
            end, after, tokens = end - 1, tokens[-1], tokens[:-1]
        return Change(start, end, tokens, before, after)

    def word_for_word(self, change: Change) -> Iterator[Change]:
        """Where as many words come as go, each may be right though its neighbour is wrong."""
        if 1 < len(change.tokens) == change.end - change.start:
            for place, token in enumerate(change.tokens, change.start):
                yield Change(
                    place, place + 1, (token,), change.before * (place == change.start), ""
                )

    def replacing(self, start: int, end: int, wording: str) -> Change | None:
        """None where the words are a name, or are stuck to a mark."""
        old = self.text(start, end)
        if not old.startswith(" ") or self.has_capitals(start, end):
            return None
        first, *rest = wording.split()
        first = indefinite_article(rest[0]) if first == "a" and rest else first
        tokens = [first.capitalize() if old[1].isupper() else first, *rest]
        has_article = self.words[start - 1 : start] == ["a"]
        article = indefinite_article(wording) * has_article
        return Change(start, end, tuple(f" {token}" for token in tokens), article, "")

    def apply(self, changes: Iterable[Change]) -> str:
        """The changes must not touch."""
        tokens = list(self._tokens)
        for start, end, new, before, after in sorted(changes, reverse=True):
            if after and end < len(tokens):
                # An article goes with the word after it, which may not be the draft's.
                is_article = _plain(after) == "a" == _plain(tokens[end])
                ending = "n" * tokens[end].endswith("n")
                tokens[end] = after.rstrip("n") + ending if is_article else after
            if start and _plain(before) == "a":
                tokens[start - 1] = tokens[start - 1].rstrip("n") + "n" * before.endswith("n")
            tokens[start:end] = new
        return "".join(tokens).strip()
