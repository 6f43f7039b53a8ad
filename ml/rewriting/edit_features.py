"""What is known of one change to a sentence, for the model that says whether it is right."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

from ml.resources import Resources
from ml.rewriting.clauses import clause_signs
from ml.rewriting.edits import Change, Editable, lemmas
from ml.rewriting.listed import listings
from ml.rewriting.meaning.reading import FUNCTION_WORDS
from ml.rewriting.remembered import recall
from ml.text.inflection import lemmas_by_pos, lemmatize

_UNKNOWN = float("nan")
_CONTEXT = 2  # words that a trigram sees
Counts = Callable[[str], int]


def _content(words: list[str]) -> list[str]:
    return [word for word in words if word[0].isalpha() and word not in FUNCTION_WORDS]


def edit_key(old: list[str], new: list[str]) -> str:
    return f"{' '.join(old)}>{' '.join(new)}"


def evidence(sentence: Editable, change: Change) -> Iterator[str]:
    """What a change in a faithful rewrite vouches for: itself, and each word for each."""
    old, new = lemmas(sentence.words[change.start : change.end]), lemmas(change.words)
    yield edit_key(old, new)
    yield edit_key(old, ["*"])
    yield from (f"{a}~{b}" for a, b in product(_content(old), _content(new)))


def verdict_keys(sentence: Editable, change: Change, is_right: bool) -> list[str]:
    """What a labelled change counts for or against: itself, its words, and its frame."""
    old, new = lemmas(sentence.words[change.start : change.end]), lemmas(change.words)
    words = ["^", *sentence.words, "$"]
    left, right = (_shape([words[place]])[0] for place in (change.start, change.end + 1))
    shape = edit_key(_shape(words[change.start + 1 : change.end + 1]), _shape(change.words))
    keys = [edit_key(old, new), edit_key(old, ["*"]), edit_key(["*"], new), f"#{shape}"]
    keys += [f"#{left}|{shape}", f"#{shape}|{right}", f"{edit_key(old, new)}|{right}"]
    return [f"{'+' if is_right else '-'}{key}" for key in keys]


def _shape(words: list[str]) -> list[str]:
    return [f"<{_form(word)}>" if _content([word]) else word for word in words]


def _verdicts(sentence: Editable, change: Change, counts: Counts) -> Iterator[float]:
    sides = (map(counts, verdict_keys(sentence, change, side)) for side in (True, False))
    for right, wrong in zip(*sides, strict=True):
        yield (right + 1) / (right + wrong + 2) if right + wrong else _UNKNOWN


def uses(sentence: Editable) -> list[str]:
    """Counted beside the changes, to tell a word that rewrites replace from one that they keep."""
    return _content(lemmas(sentence.words))


def _form(word: str) -> str:
    """A rough inflection, so that a changed tense or number shows."""
    if word == lemmas([word])[0]:
        return ""
    return "ing" if word.endswith("ing") else "s" if word.endswith("s") else "ed"


class EditFeatures:
    def __init__(self, resources: Resources, drop_ins: Mapping[str, Sequence[str]]) -> None:
        self._resources, self._drop_ins = resources, drop_ins

    def _listing(self, old: list[str], new: list[str]) -> list[float]:
        listed = self._drop_ins.get(" ".join(old), ())
        near = {
            word
            for each in old
            for wording in self._drop_ins.get(each, ())
            for word in wording.split()
        }
        return [" ".join(new) in listed, len(listed), not near.isdisjoint(_content(new))]

    def _phrases(self, sentence: Editable, change: Change) -> list[float]:
        """Whether a listed phrase makes this change, or asks for another in the same place."""
        listed = list(recall(sentence, self._drop_ins))
        is_listed = any(other.gist == change.gist for other in listed)
        return [is_listed, not is_listed and any(map(change.touches, listed))]

    def _in_wordbook(self, old: list[str], new: list[str]) -> list[float]:
        wordbook, wording = self._resources.wordbook, " ".join(new)
        listed = listings(wordbook, " ".join(old)) if len(old) == 1 else {}
        kinds = {(pos, listing.sense) for pos, listing in listed.values()}
        signs: list[float] = [len(listed), len(kinds), len({pos for pos, _ in kinds})]
        signs.append(len(new) == 1 and " ".join(old) in listings(wordbook, wording))
        if wording not in listed:
            return signs + [_UNKNOWN] * 6
        pos, listing = listed[wording]
        usage = [self._resources.wordnet.usage(lemmatize(old[0], p), p) for p in "nvar"]
        share = usage["nvar".index(pos)] / (sum(usage) + 1)
        return [*signs, *listing, "nvar".index(pos), share, wordbook.uses[lemmatize(wording, pos)]]

    def _likeness(self, old: str, new: str, counts: Counts) -> list[float]:
        resources = self._resources
        related = [resources.wordnet.relations(old, pos).get(new) for pos in "nvar"]
        listed = (resources.plain_language.replacements(old, pos) for pos in "nvar")
        return [
            counts(f"{old}~{new}"),
            counts(f"{new}~{old}"),
            float(resources.synonyms.get(old) @ resources.synonyms.get(new)),
            float(resources.ppdb.vectors.get(old) @ resources.ppdb.vectors.get(new)),
            max((r.synonym + r.similar for r in related if r), default=0),
            max((r.broader for r in related if r), default=0),
            any(new in wording.split() for wordings in listed for wording in wordings),
        ]

    def _meaning(self, old: list[str], new: list[str], counts: Counts) -> list[float]:
        """By each measure, how well the worst word on each side is matched on the other."""
        grid = [[self._likeness(a, b, counts) for b in new] for a in old]
        if not old or not new:
            return [_UNKNOWN] * 14
        return [
            min(max(cell[measure] for cell in line) for line in lines)
            for lines in (grid, list(zip(*grid, strict=True)))
            for measure in range(7)
        ]

    def _senses(self, old: list[str]) -> list[float]:
        """A word with many senses is more often replaced in the wrong one."""
        senses = [self._resources.wordnet.senses(old[-1], pos) for pos in "nvar" if old]
        return [sum(map(len, senses)), sum(map(bool, senses))]

    def _fluency(
        self, left: list[str], old: list[str], new: list[str], right: list[str]
    ) -> list[float]:
        trigram = self._resources.trigram
        was, now = (trigram.fit(left, words, right) for words in (old, new))
        gain = trigram.score([*left, *new, *right]) - trigram.score([*left, *old, *right])
        seams = trigram.fit(left, [*new, *right], []), trigram.fit([], [*left, *new], right)
        return [now, now - was, gain, *seams]

    def of(
        self, sentence: Editable, change: Change, counts: Counts, is_drafted: bool
    ) -> list[float]:
        start, end, words = change.start, change.end, sentence.words
        old_words, new_words = words[start:end], change.words
        old, new = lemmas(old_words), lemmas(new_words)
        gone, come = _content(old), _content(new)
        rest = set(lemmas(words[:start] + words[end:]))
        seen, edited = counts(edit_key(old, new)), counts(edit_key(old, ["*"]))
        used = counts(gone[-1]) if gone else _UNKNOWN
        zipf = self._resources.words.zipf
        left, right = words[max(start - _CONTEXT, 0) : start], words[end : end + _CONTEXT]
        heads = [(_content(side) or [""])[-1] for side in (old_words, new_words)]
        return [
            is_drafted, used, seen / (used + 1), edited / (used + 1), *self._senses(gone),
            seen, edited, seen / (edited + 1), counts(edit_key(new, old)),
            *self._listing(old_words, new_words), *clause_signs(sentence, change),
            *self._phrases(sentence, change), *self._in_wordbook(old_words, new_words),
            *_verdicts(sentence, change, counts),
            *self._meaning(gone, come, counts),
            *self._fluency(left, old_words, new_words, right),
            len(old), len(new), len(gone), len(come), len(come) - len(gone),
            len(new) - len(come) - len(old) + len(gone), gone == come,
            "." in new, "." in old, "," in old, "," in new, ";" in old,
            start, len(words) - end, any(word in rest for word in come),
            min(map(zipf, gone), default=_UNKNOWN), min(map(zipf, come), default=_UNKNOWN),
            all(heads) and _form(heads[0]) == _form(heads[1]),
            *(all(heads) and set(lemmas_by_pos(heads[0])) == {pos} for pos in "nvar"),
            bool(right) and right[0] in FUNCTION_WORDS, bool(left) and left[-1] in FUNCTION_WORDS,
        ]  # fmt: skip
