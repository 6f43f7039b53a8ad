"""Nothing invented, nothing left out, and nothing turned into its opposite."""

from collections import Counter
from itertools import pairwise, product

from ml.lexicon.words import Words
from ml.rewriting.meaning.kinship import Kinship
from ml.rewriting.meaning.markers import markers_of
from ml.rewriting.meaning.numbers import quantity_words
from ml.rewriting.meaning.reading import Fault, Reading, Word
from ml.text.inflection import lemmas_by_pos

_SLACK = 2  # words with no counterpart, beyond those that the other side has too
_RARE_ZIPF = 3.2
_REPEATED_WORDS = 5
# Grammar words that can take a content word's place: "are clothed in" becomes "have".
_CARRIERS = frozenset("have do can must because many much more no".split())


def _changed(own: Reading, other: Reading) -> list[Word]:
    """Content words that the other side lacks. Numbers and markers have their own checks."""
    markers, counted = markers_of(own), quantity_words(own)
    changed = (w for w in own.content if w.lemma not in other.lemmas and not markers.is_marker(w))
    spelt = (word for word in changed if word.lower.isalpha())
    return list({word.lemma: word for word in spelt if word not in counted}.values())


def _gloss(reading: Reading, word: Word) -> str | None:
    """The lemma that explains a word in brackets, as in "olfaction (smell)"."""
    following = reading.words[reading.words.index(word) + 1 :][:3]
    is_glossed = [each.lower for each in following[::2]] == ["(", ")"]
    return following[1].lemma if is_glossed and following[1].text.islower() else None


def _repeats(reading: Reading) -> int:
    words = [word.lower for word in reading.words]
    runs = Counter(zip(*(words[n:] for n in range(_REPEATED_WORDS)), strict=False))
    stutters = sum(a == b and a.isalpha() for a, b in pairwise(words))
    return stutters + (max(runs.values(), default=0) > 2)


def _surplus(own: Reading, other: Reading) -> list[Word]:
    """Content words that this side has more of."""
    counts = Counter(w.lemma for w in own.content) - Counter(w.lemma for w in other.content)
    return [word for word in own.content if word.lemma in counts]


def _is_reversed(reading: Reading, word: Word) -> bool:
    return reading.words[reading.words.index(word) - 1].lower in ("non", "less")


def _turned(
    source: Reading, draft: Reading, unmatched: list[Word], kinship: Kinship
) -> tuple[Word, Word] | None:
    """A word that gave way to its opposite, where no "not" makes up for it."""
    if len(markers_of(draft).stated["not"]) != len(markers_of(source).stated["not"]):
        return None
    for word, other in product(_surplus(source, draft), _surplus(draft, source)):
        was, now = word.lemma, other.lemma
        if word.lower.endswith("er") and other.lower.endswith("er"):  # "lower" is no verb here
            was, now = (lemmas_by_pos(w.lower).get("a", w.lemma) for w in (word, other))
        if _is_reversed(source, word) != _is_reversed(draft, other):
            continue
        is_recounted = word.lemma in draft.lemmas or other.lemma in source.lemmas
        if (is_recounted or word in unmatched or other in unmatched) and (
            now in kinship.opposites(was)
        ):
            return word, other
    return None


def _cut_mention(source: Reading, draft: Reading) -> Word | None:
    """A second mention of a name or number that was cut, with not even a pronoun in its place."""
    if Counter(w.lemma for w in draft.words) <= Counter(w.lemma for w in source.words):
        return next((w for w in _surplus(source, draft) if w.place and not w.text.islower()), None)
    return None


def changed_content(
    source: Reading, draft: Reading, kinship: Kinship, words: Words
) -> Fault | None:
    gone, new = _changed(source, draft), _changed(draft, source)
    lost = [
        word
        for word in gone
        if not kinship.is_light(word.lemma)
        and _gloss(source, word) not in draft.lemmas
        and not any(kinship.are_kin(word.lemma, other.lemma) for other in draft.content)
    ]
    invented = [
        word
        for word in new
        if not kinship.is_light(word.lemma)
        and not any(kinship.are_kin(other.lemma, word.lemma) for other in source.content)
    ]
    if turned := _turned(source, draft, lost + invented, kinship):
        return Fault("content", f"turned “{turned[0].text}” into “{turned[1].text}”")
    for word in new:
        is_rare = word in invented and words.zipf(word.lemma) < _RARE_ZIPF
        if is_rare or not (word.lower in words or words.zipf(word.lower) > _RARE_ZIPF):
            return Fault("invented", f"added “{word.text}”")
    if len(invented) > min(len(lost) + _SLACK, _SLACK * len(gone)):
        return Fault("invented", f"added “{invented[-1].text}”")
    spare = len(invented) + sum(kinship.is_light(word.lemma) for word in new)
    arrivals = len(new) + len(_CARRIERS & draft.lemmas - source.lemmas)
    for word in lost:
        if kinship.is_term(word.lemma) or len(lost) > min(spare + _SLACK, arrivals):
            return Fault("content", f"left out “{word.text}”")
    if mention := _cut_mention(source, draft):
        return Fault("content", f"left out “{mention.text}”")
    if _repeats(draft) > _repeats(source):
        return Fault("content", "repeated itself")
    return None
