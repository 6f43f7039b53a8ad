"""Undoes the changes in a draft that are likely to be wrong, and keeps the rest.

The simplifier is small, and most of its bold drafts hold one bad change among good ones.
"""

import gzip
import json
import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.paths import model_file
from ml.resources import Resources
from ml.rewriting.edit_context import EditContext
from ml.rewriting.edit_features import EditFeatures, edit_key
from ml.rewriting.edits import LONGEST_CHANGE, Change, Editable, lemmas
from ml.rewriting.listed import look_up
from ml.rewriting.meaning.reading import FUNCTION_WORDS
from ml.rewriting.remembered import recall
from ml.text.inflection import lemmatize
from ml.trees import Trees

# The number rises when the features change, so that a folder of older models gets the bundled pair.
EDIT_TABLES, EDIT_TREES = "edits-2.json.gz", "edits-2.txt.gz"
LEAST_CONFIDENCE = 0.7
_LEAST_IF_UNLISTED = 0.93  # a near synonym fits its sentence well, and still shifts the meaning
_COMMON, _LEAST_GAIN, _LEAST_LETTERS = 5.5, 0.25, 3  # Zipf, Zipf, letters saved
_EARSHOT = 4  # tokens, within which a repeated word jars
_SHARES = (1, 0.5)  # of the sure changes, in each version


def is_short(change: Change) -> bool:
    return max(change.end - change.start, len(change.tokens)) <= LONGEST_CHANGE


def _clash(one: Change, other: Change) -> bool:
    """Whether they touch, or would say the same word twice: "changed, changed"."""
    shared = {word for word in one.words if word.isalpha()}.intersection(other.words)
    is_near = abs(one.start - other.start) <= _EARSHOT
    return one.touches(other) or (is_near and not FUNCTION_WORDS.issuperset(shared))


class Pruner:
    def __init__(self, resources: Resources, masked_lm: MaskedLanguageModel) -> None:
        tables, trees = (
            model_file(resources.folder, name).read_bytes() for name in (EDIT_TABLES, EDIT_TREES)
        )
        stored = json.loads(gzip.decompress(tables))
        self._counts: Counter[str] = Counter(stored["counts"])
        self._wordings: dict[str, list[str]] = stored["wordings"]
        self._words, self._wordnet = resources.words, resources.wordnet
        self._wordbook, self._context = (
            resources.wordbook,
            EditContext(masked_lm, resources.synonyms),
        )
        self._safe_swaps = resources.safe_swaps
        self._trees = Trees.from_bytes(trees)
        self._features = EditFeatures(resources, stored["drop-ins"])

    def _helps(self, sentence: Editable, change: Change) -> bool:
        """No risk is worth taking for a change that makes nothing easier."""
        old, new = sentence.words[change.start : change.end], change.words
        was, now = (
            min((self._words.zipf(word) for word in side if word[0].isalpha()), default=_COMMON)
            for side in (old, new)
        )
        is_commoner = min(now, _COMMON) - was >= _LEAST_GAIN
        is_shorter = len("".join(new)) <= len("".join(old)) - _LEAST_LETTERS and now > was - 0.5
        return is_commoner or is_shorter

    def _spoils(self, sentence: Editable, change: Change) -> bool:
        """Whether it leaves an echo, or alters a name, a term ("central bank") or a full stop."""
        words, start, end = sentence.words, change.start, change.end
        if "." in (*words[start:end], *change.words) or sentence.has_capitals(start, end):
            return True
        runs = (
            words[first:last]
            for first in range(max(start - 2, 0), end)
            for last in range(max(first + 2, start + 1), min(first + 3, len(words)) + 1)
            if first < start or last > end
        )
        terms = (lemmatize(" ".join(run), "n") for run in runs if run[0] not in FUNCTION_WORDS)
        near = {*words[max(start - _EARSHOT, 0) : start], *words[end : end + _EARSHOT]}
        near -= FUNCTION_WORDS
        is_echo = any(word.isalpha() and word in near for word in change.words)
        return is_echo or any(self._wordnet.has(term, "n") for term in terms)

    def _least_confidence(self, sentence: Editable, change: Change) -> float:
        swap = edit_key(lemmas(sentence.words[change.start : change.end]), lemmas(change.words))
        return LEAST_CONFIDENCE if swap in self._safe_swaps else _LEAST_IF_UNLISTED

    def candidates(self, sentence: Editable, drafted: Collection[Change]) -> list[Change]:
        """The drafts' changes, and the wordings known for the words."""
        known = (*recall(sentence, self._wordings), *look_up(sentence, self._wordbook))
        distinct = {change.gist: change for change in (*known, *drafted)}
        helpful = (change for change in distinct.values() if self._helps(sentence, change))
        return [change for change in helpful if not self._spoils(sentence, change)]

    def confidences(self, sentence: Editable, drafted: Collection[Change]) -> dict[Change, float]:
        changes = self.candidates(sentence, drafted)
        rows = [
            self._features.of(sentence, change, self._counts.__getitem__, change in drafted) + signs
            for change, signs in zip(changes, self._context.of(sentence, changes), strict=True)
        ]
        scores = self._trees.predict(np.array(rows, dtype=np.float32))
        return dict(zip(changes, scores.tolist(), strict=True))

    def prune(self, source: str, drafts: Sequence[str], allows: Callable[[str], bool]) -> list[str]:
        """The source with all the sure changes, then with the surer half.

        `allows` is asked about each change alone, so that one broken rule costs only that change.
        """
        sentence = Editable(source)
        drafted = [
            part
            for draft in drafts
            for change in filter(is_short, sentence.changes(draft))
            for part in (change, *sentence.word_for_word(change))
        ]
        confidence = self.confidences(sentence, drafted)
        kept: list[Change] = []
        for change in sorted(confidence, key=lambda change: -confidence[change]):
            is_open = not any(_clash(change, other) for other in kept)
            is_sure = confidence[change] >= self._least_confidence(sentence, change)
            if is_sure and is_open and allows(sentence.apply([change])):
                kept.append(change)
        counts = {math.ceil(len(kept) * share) for share in _SHARES} - {0}
        return [sentence.apply(kept[:count]) for count in sorted(counts, reverse=True)]
