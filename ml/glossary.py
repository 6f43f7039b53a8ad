"""House terms, matched in any inflected or possessive form."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ml.text.inflection import POS_OF_TAG, forms, head_index, lemmas_by_pos
from ml.text.tokens import Token, token_texts, tokenize

# "starter" explains a term too, but unlike "explain" it does not make the term stay.
Action = Literal["keep", "replace", "never", "explain", "starter"]
_Words = tuple[str, ...]
_REACH = 200  # characters each side of a span in which a term that holds it may lie


class Entry(NamedTuple):
    term: str
    action: Action
    text: str = ""  # the replacement or the explanation


class Match(NamedTuple):
    first: int  # token indices, last exclusive
    last: int
    entries: list[Entry]

    @property
    def rule(self) -> Action:
        return self.entries[0].action


class Ruling(NamedTuple):
    """What the glossary says of one span."""

    stays: bool = False
    replacements: Sequence[Entry] = ()
    explanation: str | None = None
    term_end: int = 0  # where the explanation belongs


def _words(tokens: Iterable[Token]) -> _Words:
    return tuple(token.lower.removesuffix("'s") for token in tokens)


def _spellings(term: str) -> set[_Words]:
    words = _words(tokenize(term))
    phrase, found = " ".join(words), {words}
    for tag, pos in POS_OF_TAG.items() if words else ():
        known = lemmas_by_pos(words[head_index(list(words), pos)])
        if pos in known or (pos == "n" and not known):  # house jargon is nearly always a noun
            found.update(tuple(form.split(" ")) for form in forms(phrase, tag))
    return found


class Glossary:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        """Where entries disagree about a term, the earlier one wins."""
        self._terms: dict[_Words, list[Entry]] = {}
        self._banned: set[_Words] = set()
        self._longest: dict[str, int] = {}  # by first word
        for entry in entries:
            for words in filter(None, _spellings(entry.term)):
                if entry.action == "never":
                    self._banned.add(words)
                else:
                    self._terms.setdefault(words, []).append(entry)
                    self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def matches(self, tokens: Sequence[Token]) -> Iterator[Match]:
        """The longest term at each place, left to right."""
        words, first = _words(tokens), 0
        while first < len(words):
            limit = min(first + self._longest.get(words[first], 0), len(words))
            last = next((n for n in range(limit, first, -1) if words[first:n] in self._terms), 0)
            if last:
                yield Match(first, last, self._terms[words[first:last]])
            first = last or first + 1

    def ruling(self, text: str, start: int, end: int) -> Ruling:
        tokens = tokenize(text, max(0, start - _REACH), min(len(text), end + _REACH))
        for match in self.matches(tokens):
            first, last = tokens[match.first], tokens[match.last - 1]
            if first.start < end and start < last.end:
                is_whole = start <= first.start and last.end - len("'s") <= end <= last.end
                replacing = is_whole and match.rule == "replace"
                explained = (e.text for e in match.entries if e.action in ("explain", "starter"))
                return Ruling(
                    stays=match.rule in ("keep", "explain"),
                    replacements=[e for e in match.entries if replacing and e.action == "replace"],
                    explanation=next(explained, None),
                    term_end=last.end,
                )
        return Ruling()

    def banned_in(self, tokens: Sequence[str]) -> set[_Words]:
        words = tuple(token.lower().removesuffix("'s") for token in tokens) if self._banned else ()
        ends = range(len(words) + 1)
        return self._banned.intersection(
            words[first:last] for last in ends for first in range(last)
        )

    def is_banned(self, wording: str) -> bool:
        return bool(self._banned and self.banned_in(token_texts(wording)))
