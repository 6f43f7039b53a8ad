"""Make a replacement fit: its form, its capitals, and the words on either side of it."""

import re
from functools import lru_cache

from ml.candidates.target import Target
from ml.candidates.trigram import Trigram
from ml.results import Edit
from ml.text.articles import indefinite_article
from ml.text.inflection import compares_by_suffix, forms, lemmas_by_pos
from ml.text.slot import Slot

_PREPOSITIONS = ("to", "with", "of", "on", "upon", "in", "from", "for", "at", "into", "about")
_PARTICLES = frozenset("up out off away back down".split())
_OBJECT_PRONOUNS = frozenset("it them him me us you".split())
_DETERMINERS = frozenset("the a an this that these those my your his her its our their".split())
_QUANTIFIERS = frozenset(
    {"many", "much", "most", "some", "several", "enough", "a few", "nearly all"}
)
_BE = frozenset("is are was were be been being am".split())
_GAP = r"[\s*_\"“'‘(\[]+"
_ARTICLE = re.compile(rf"(?<![\w'’-])(an?)({_GAP})$", re.IGNORECASE)
_DEGREE = re.compile(r"\b(more|most)\s+$", re.IGNORECASE)
_LOOK_BACK = 24
# Shares of a word's uses that are followed by a given word.
_GOVERNS, _ACCEPTS, _TAKES_OBJECT = 0.25, 0.12, 0.14
_UNUSUAL_FORM_ZIPF = 1.8


def inflect(target: Target, lemma: str) -> str | None:
    """The lemma in the target's tense and number, or None if people do not write it so."""
    words, trigram, slot = target.resources.words, target.resources.trigram, target.slot
    options = list(forms(lemma, target.tag))
    if target.tag == "VB" and lemma.split(" ")[0] == "be":
        options.append("are" + lemma.removeprefix("be"))
    if target.tag == "NNS":  # a mass noun has no plural to offer
        options = [o for o in options[:1] if words.zipf(o) > words.zipf(lemma) - _UNUSUAL_FORM_ZIPF]
    left, right = slot.before[-2:], slot.after[:2]
    return max(options, key=lambda form: trigram.score([*left, form, *right]), default=None)


@lru_cache(8_000)
def _follow_share(trigram: Trigram, head: str, pos: str, following: str) -> float:
    spellings = {forms(head, tag)[0] for tag in ("VB", "VBZ", "VBG")} if pos == "v" else {head}
    seen = sum(10 ** trigram.score([form]) for form in spellings)
    return float(sum(10 ** trigram.score([form, following]) for form in spellings) / seen)


def governed_preposition(target: Target) -> str:
    """The next word if it belongs to the target, as "with" does to "comply"."""
    slot, resources = target.slot, target.resources
    word = slot.next_word
    if word not in _PREPOSITIONS or target.pos not in ("v", "a") or " " in slot.phrase:
        return ""
    second = slot.after[1] if len(slot.after) > 1 else ""
    if word == "to" and lemmas_by_pos(second).get("v") == second:
        wordnet = resources.wordnet
        if wordnet.usage(second, "v") > wordnet.usage(second, "n"):
            return ""  # an infinitive
    listed = resources.plain_language.replacements(f"{target.lemma} {word}", "v")
    share = _follow_share(resources.trigram, target.lemma, target.pos, word)
    return word if listed or share >= _GOVERNS else ""


def _takes_object(trigram: Trigram, verb: str) -> bool:
    shares = (
        _follow_share(trigram, verb, "v", word) for word in ("the", "a", "his", "their", "it")
    )
    return sum(shares) >= _TAKES_OBJECT


def _own_preposition(trigram: Trigram, lemma: str, pos: str) -> str | None:
    share, word = max((_follow_share(trigram, lemma, pos, word), word) for word in _PREPOSITIONS)
    return word if share >= _GOVERNS else None


def _preposition_for(target: Target, lemma: str, governed: str) -> str:
    """What should stand where the target's preposition does: itself, another, or nothing."""
    resources = target.resources
    trigram, plain = resources.trigram, resources.plain_language
    listed = plain.replacements(f"{target.lemma} {governed}", "v")
    if lemma in listed or lemma.split(" ")[-1] in _PREPOSITIONS:
        return ""
    if " " in lemma or f"{lemma} {governed}" in listed:
        return governed
    if _follow_share(trigram, lemma, target.pos, governed) >= _ACCEPTS:
        return governed
    is_passive = target.tag == "VBN" and not {"has", "have", "had"} & set(target.slot.before[-2:])
    if is_passive or (target.tag == "VBN" and target.slot.previous_word in _BE):
        return governed
    if target.pos == "v" and _takes_object(trigram, lemma):
        return ""
    return _own_preposition(trigram, lemma, target.pos) or governed


def _mend_right(target: Target, lemma: str, form: str, governed: str) -> tuple[str, bool]:
    """The wording with what it needs after it, and whether that takes in the next word."""
    slot, following = target.slot, target.slot.next_word
    head, _, last = form.rpartition(" ")
    if governed and (chosen := _preposition_for(target, lemma, governed)) != governed:
        return f"{form} {chosen}".strip(), True
    if head and last == following:
        return form, True
    if target.pos == "v" and last in _PARTICLES and head and following in _OBJECT_PRONOUNS:
        return f"{head} {following} {last}", True
    before_noun_phrase = following in _DETERMINERS or following in _OBJECT_PRONOUNS
    if form in _QUANTIFIERS and slot.phrase.endswith(" of") and before_noun_phrase:
        return f"{form} of", False
    if target.pos == "v" and before_noun_phrase and following != "that" and " " not in form:
        trigram = target.resources.trigram
        needed = not _takes_object(trigram, lemma) and _own_preposition(trigram, lemma, "v")
        if needed and needed != "to" and slot.phrase.split(" ")[-1] in (slot.phrase, needed):
            return f"{form} {needed}", False
    return form, False


def match_case(model: str, wording: str) -> str:
    if model.isupper() and len(model) > 1:
        return wording.upper()
    words = model.split()
    if len(words) > 1 and all(word[0].isupper() for word in words):
        return " ".join(word.capitalize() for word in wording.split(" "))
    return wording[0].upper() + wording[1:] if model[0].isupper() else wording


def _mend_article(slot: Slot, edit: Edit) -> Edit:
    match = _ARTICLE.search(slot.text, max(0, edit.start - _LOOK_BACK), edit.start)
    if not match:
        return edit
    article, gap = match.groups()
    shouting = edit.text.isupper() and article.isupper()
    follows_a_word = slot.before[-2:-1] and slot.before[-2].isalpha()
    if article == "A" and not shouting and follows_a_word:
        return edit  # a letter, as in "vitamin A"
    opens_with_own = edit.text.lower().split(" ")[0] in ("a", "an", "the")
    if opens_with_own:
        return Edit(match.start(), edit.end, gap.lstrip() + match_case(article, edit.text))
    needed = indefinite_article(edit.text)
    if needed == article.lower():
        return edit
    needed = needed.upper() if shouting else match_case(article[0], needed)
    return Edit(match.start(), edit.end, needed + gap + edit.text)


def make_edit(target: Target, lemma: str, form: str, governed: str) -> Edit:
    slot = target.slot
    text, (start, end) = slot.text, slot.span
    wording, takes_next = _mend_right(target, lemma, form, governed)
    following = re.compile(rf"\s+{re.escape(slot.next_word)}\b", re.IGNORECASE).match(text, end)
    if takes_next and following:
        end = following.end()
    elif takes_next:  # markup stands between them, and an edit must not swallow it
        wording = form
    model = slot.written
    degree = _DEGREE.search(text, max(0, start - _LOOK_BACK), start)
    if degree and target.tag == "JJ" and compares_by_suffix(lemma) and _is_degree(slot):
        wording = forms(lemma, "JJR" if degree[1].lower() == "more" else "JJS")[0]
        start, model = degree.start(), degree[1]
    edit = _mend_article(slot, Edit(start, end, match_case(model, wording)))
    # Give back what was trimmed from the caller's span, so the edit always covers it.
    first, last = min(edit.start, slot.asked.start), max(edit.end, slot.asked.end)
    return Edit(first, last, text[first : edit.start] + edit.text + text[edit.end : last])


def _is_degree(slot: Slot) -> bool:
    """ "Most difficult tasks" may count the tasks; "the most difficult task" cannot."""
    return slot.previous_word == "more" or slot.before[-2:-1] in (["the"], ["its"], ["their"])
