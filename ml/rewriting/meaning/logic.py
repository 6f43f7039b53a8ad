"""Negation, modality, conditions, hedges, comparisons, order and "or": kept, and kept in place."""

from collections import Counter
from collections.abc import Iterator

from ml.rewriting.meaning.kinship import Kinship
from ml.rewriting.meaning.markers import SENSES, Marker, markers_of
from ml.rewriting.meaning.reading import Fault, Reading, Word

_REACH = 4  # content words after a marker that it may still govern
_SUBJECT = 3  # and before it, since "no fee is due" may become "a fee is not due"
_CARRIES_CONDITION = frozenset("if unless then case also otherwise would".split())


def _stand_ins(name: str, own: Reading, other: Reading) -> list[Marker]:
    """Words that imply a sense in `own`, and are not simply copied from `other`."""
    copied = Counter(marker.text for marker in markers_of(other).implied(name))
    found = markers_of(own).implied(name)
    counts = Counter(marker.text for marker in found)
    return [marker for marker in found if counts[marker.text] > copied[marker.text]]


def _governed(reading: Reading, marker: Marker, count: int = 1) -> list[Word]:
    """The first content words after a marker, in its clause."""
    last = reading.words[marker.last - 1]
    following = (word for word in reading.words[marker.last :] if word.clause == last.clause)
    return [word for word in following if word.is_content][:count]


def _covers(reading: Reading, marker: Marker, word: Word, kind: str) -> bool:
    head = reading.words[marker.last - 1]
    distance = word.place - head.place
    if kind in ("negation", "modality"):
        return word.clause == head.clause and -_SUBJECT <= distance <= _REACH
    return word.sentence == head.sentence and 0 <= distance <= _REACH


def _joins_synonyms(reading: Reading, marker: Marker, other: Reading, kinship: Kinship) -> bool:
    """ "Amend or modify" loses nothing as "change"."""
    place = reading.words[marker.first].place
    pair = [word.lemma for word in reading.content[max(place - 1, 0) : place + 1]]
    return len(pair) == 2 and not other.lemmas.issuperset(pair) and kinship.are_kin(*pair)


def _rewords(draft: Reading, marker: Marker, source: Reading, kinship: Kinship) -> bool:
    """ "Not clear" for "hazy": the marker governs a word with no equal in the source."""
    return any(
        not kinship.is_light(word.lemma)
        and not any(kinship.are_kin(other.lemma, word.lemma) for other in source.content)
        for word in _governed(draft, marker)
    )


def _count_faults(name: str, source: Reading, draft: Reading, kinship: Kinship) -> Iterator[str]:
    sense, was, now = SENSES[name], markers_of(source).stated[name], markers_of(draft).stated[name]
    if name == "or" and len(was) > len(now):
        was = [marker for marker in was if not _joins_synonyms(source, marker, draft, kinship)]
        now = now[: len(was)]
    if len(was) > len(now) and len(was) > len(now) + len(_stand_ins(name, draft, source)):
        kept = [marker.text for marker in now]
        lost = next((marker for marker in was if marker.text not in kept), was[-1])
        yield f"lost or changed {source.quote(lost.first, lost.last)}"
    if len(now) > len(was) and sense.adding != "free" and not (was and sense.adding == "repeat"):
        standing_in = {marker.first for marker in _stand_ins(name, source, draft)} | {
            index
            for index, word in enumerate(source.words)
            if word.lemma not in draft.lemmas and kinship.implies(word.lemma, name)
        }
        allowed = len(was) + len(standing_in)
        if name == "not" and was:  # "not A or B" may become "not A. Not B"
            allowed += len(markers_of(source).stated["or"]) - len(markers_of(draft).stated["or"])
        if name in ("not", "may"):
            allowed += sum(_rewords(draft, marker, source, kinship) for marker in now)
        if len(now) > allowed:
            yield f"added {draft.quote(now[-1].first, now[-1].last)}"


def _scope_faults(name: str, own: Reading, other: Reading) -> Iterator[str]:
    """A marker whose word is in both sentences must govern it in both."""
    kind, counterparts = SENSES[name].kind, markers_of(other).stated[name]
    for marker in markers_of(own).stated[name]:
        for word in _governed(own, marker):
            twins = [twin for twin in other.content if twin.lemma == word.lemma]
            if not twins or any(_covers(other, m, t, kind) for m in counterparts for t in twins):
                continue
            sentences = {other.words[m.first].sentence for m in _stand_ins(name, other, own)}
            if sentences.isdisjoint(twin.sentence for twin in twins):
                yield f"changed what {own.quote(marker.first, marker.last)} applies to"


def _negated_word_faults(source: Reading, draft: Reading, kinship: Kinship) -> Iterator[str]:
    """ "Do not discontinue" may become "do not stop", but not "do not take"."""
    negations = markers_of(draft).stated["not"]
    if len(negations) < len(markers_of(source).stated["not"]):
        return  # a word such as "unable" took one over
    clauses = {draft.words[marker.first].clause for marker in negations}
    now = [word.lemma for word in draft.content if word.clause in clauses]
    # "Done" is a grammar word, but "not done" says "not finished".
    now += ["finish" for word in draft.words if word.clause in clauses and word.lower == "done"]
    for marker in markers_of(source).stated["not"]:
        for word in _governed(source, marker):
            is_replaced = word.lemma not in draft.lemmas and not kinship.is_light(word.lemma)
            is_replaced = is_replaced and not markers_of(source).is_marker(word)
            if is_replaced and not any(kinship.are_kin(word.lemma, lemma) for lemma in now):
                yield f"may have changed “{marker.text} {word.text}”"


def _splits_condition(source: Reading, draft: Reading) -> bool:
    """In "If A, B and C", the condition must still reach C."""
    stated = markers_of(source).stated
    if not any(marker.first == 0 for marker in stated["if"] + stated["unless"]):
        return False
    later = range(source.words[-1].sentence + 1, draft.words[-1].sentence + 1)
    linked = {word.sentence for word in draft.words if word.lower in _CARRIES_CONDITION}
    return not linked.issuperset(later) and ";" not in source.text


def _splits_within_condition(source: Reading, draft: Reading) -> bool:
    """In "unless A and B", B must not become a sentence that states it."""
    stated = markers_of(source).stated
    if not (conditions := stated["if"] + stated["unless"]):
        return False
    marked = (markers_of(draft).stated[n] + markers_of(draft).implied(n) for n in ("if", "unless"))
    linked = {draft.words[marker.first].sentence for markers in marked for marker in markers}
    free = {word.lemma for word in draft.content if word.sentence not in linked}
    free -= {word.lemma for word in draft.content if word.sentence in linked}
    return bool(linked) and any(
        word.lemma in free
        for marker in conditions
        for word in _governed(source, marker, len(source.words))
    )


def changed_logic(source: Reading, draft: Reading, kinship: Kinship) -> Fault | None:
    for name, sense in SENSES.items():
        if not sense.kind:
            continue
        reasons = [*_count_faults(name, source, draft, kinship)]
        if sense.is_scoped:
            reasons += _scope_faults(name, source, draft)
        if name == "not":
            reasons += _negated_word_faults(source, draft, kinship)
        if reasons:
            return Fault(sense.kind, reasons[0])
    if _splits_condition(source, draft) or _splits_within_condition(source, draft):
        return Fault("condition", "split a part of the sentence from its condition")
    return None
