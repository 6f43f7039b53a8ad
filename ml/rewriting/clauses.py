"""The grammar on each side of a change, as far as small words and endings show it."""

from ml.rewriting.edits import Change, Editable
from ml.rewriting.meaning.reading import FUNCTION_WORDS
from ml.text.inflection import lemmas_by_pos

_FINITE = frozenset(
    "is are was were has have had do does did can cannot could may might must shall should will "
    "would".split()
)
_SUBORDINATES = frozenset(
    "if unless when whenever while although though because since once after before until whether "
    "that which who where".split()
)
_PRONOUNS = frozenset("i you he she it we they there this these".split())
_DETERMINERS = frozenset("a the its his her their our your some many most no each all".split())
_PEOPLE = ("he", "she", "you", "we", "i")


def _is_verb(word: str) -> bool:
    return word in _FINITE or ("v" in lemmas_by_pos(word) and word.endswith(("s", "ed")))


def _first_verb(words: list[str], *, is_sure: bool) -> int:
    found = (n for n, word in enumerate(words) if (word in _FINITE if is_sure else _is_verb(word)))
    return next(found, -1)


def clause_signs(sentence: Editable, change: Change) -> list[float]:
    """Whether each side of a change looks like a whole clause, and what starts the second."""
    left, right = sentence.words[: change.start], [*sentence.words[change.end :], "."]
    new, last = change.words, (left or [""])[-1]
    subject = [word for word in left[:6] if word in _PRONOUNS or word not in FUNCTION_WORDS]
    is_plural = any(word in ("are", "were", "have", "they") for word in left)
    return [
        *(_first_verb(side, is_sure=sure) for side in (left, right) for sure in (True, False)),
        left.count(","), right.count(","), left.count("(") - left.count(")"), ":" in left,
        not _SUBORDINATES.isdisjoint(left[:1]), len(_SUBORDINATES.intersection(left[1:])),
        right[0] in _PRONOUNS, right[0] in _DETERMINERS, right[0] in _FINITE,
        right[0] in ("of", "to"),
        right[0].endswith("s"), right[0].endswith("ed"), right[0].endswith("ing"),
        *(pos in lemmas_by_pos(right[0]) for pos in "nva"),
        last in _DETERMINERS, last in _FINITE, last.endswith("s"), is_plural,
        bool(subject) and subject[0] in _PEOPLE,
        sentence.words[0] in _DETERMINERS, sentence.words[0] in new, not _FINITE.isdisjoint(left),
        *(word in new for word in ("it", "they", "this", "but", "so")),
        *(word in sentence.words[change.start : change.end] for word in ("and", "which", "as")),
    ]  # fmt: skip
