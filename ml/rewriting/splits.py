"""Places where a sentence might be split in two, and the signs of whether that would work."""

from collections.abc import Iterator

from ml.rewriting.edits import Change, Editable
from ml.rewriting.meaning.reading import FUNCTION_WORDS
from ml.text.inflection import lemmas_by_pos

# How the second sentence may open. {} stands for a pronoun that takes up the first one's subject.
_JOINS = {
    ";": [""], ", and": ["", "{}"], ", but": ["But", "But {}"], ", so": ["So"], ", yet": ["Yet"],
    ", although": ["But"], ", though": ["But"], ", whereas": ["But"],
    ", because": ["This is because"], ", since": ["This is because"], ", as": ["This is because"],
    ", which": ["This", "It", "They"], ", where": ["There"], "and": ["{}"],
    "but": ["But {}"], ", including": ["These include"],
}  # fmt: skip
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
_LINKS = ("but", "so", "yet", "therefore", "then")
_PEOPLE = ("he", "she", "you", "we", "i")
_SHORTEST_PART = 4  # tokens


def splits(sentence: Editable) -> Iterator[Change]:
    words = sentence.words
    for start in range(_SHORTEST_PART, len(words) - _SHORTEST_PART):
        for end in (start + 1, start + 2):
            if words[start].isalpha() and words[start - 1] == ",":
                continue
            listed = _JOINS.get(" ".join(words[start:end]), ())
            patterns = (each for each in listed if "{}" not in each or _is_verb(words[end]))
            for opening in dict.fromkeys(p.format(s) for p in patterns for s in _subjects(words)):
                yield sentence.trimmed(sentence.splitting(start, end, _capitalised(opening)))


def _subjects(words: list[str]) -> list[str]:
    if words[0] in (*_PEOPLE, "it", "they"):
        return ["I" if words[0] == "i" else words[0]]
    return ["it", "they"]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _is_verb(word: str) -> bool:
    return word in _FINITE or ("v" in lemmas_by_pos(word) and word.endswith(("s", "ed")))


def _first_verb(words: list[str], *, is_sure: bool) -> int:
    found = (n for n, word in enumerate(words) if (word in _FINITE if is_sure else _is_verb(word)))
    return next(found, -1)


def is_split(sentence: Editable, change: Change) -> bool:
    return change.words.count(".") > sentence.words[change.start : change.end].count(".")


def leaves_fragment(sentence: Editable, change: Change) -> bool:
    """Whether a change adds a full stop anywhere but between two clauses that can stand alone."""
    old, new = sentence.words[change.start : change.end], change.words
    if not is_split(sentence, change):
        return False
    left, right = sentence.words[: change.start], sentence.words[change.end :]
    is_in_list = "," in left[-4:] or ":" in left or sentence.words.count(";") > 1
    is_in_clause = left.count("(") > left.count(")") or "that" in left or "to" in left[-2:]
    if " ".join(old) not in {*_JOINS, ","} or new[0] != "." or is_in_list or is_in_clause:
        return True
    if new[-1] == "because":  # what follows "This is because" must be a clause too
        new = new[:1]
    subject, *rest = [word for word in new[1:] + right if word not in _LINKS] or [""]
    if subject in new and subject in _PRONOUNS:  # it was put in, so its verb must follow
        is_verb = _is_verb if "which" in old or len(new) > 2 else _FINITE.__contains__
        return not any(map(is_verb, rest[:1])) and rest[:1] != ["include"]
    if subject in _PRONOUNS:
        return False
    return not (subject in _DETERMINERS or "but" in old + right[:1]) or not any(map(_is_verb, rest))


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
