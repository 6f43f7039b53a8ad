"""Tightening and splitting: the two rewrites that need no word beyond the sentence's own.

A small model does such narrow jobs well, and a slip is easy to see.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, starmap

from ml.rewriting.controls import SPLIT, TIGHTEN
from ml.rewriting.edits import Change, Editable
from ml.rewriting.meaning.reading import FUNCTION_WORDS, Reading
from ml.rewriting.simplifier import Simplifier
from ml.text.sentences import split_sentences

_LEAST_SPLIT_PROBABILITY, _LEAST_TIGHTENING_PROBABILITY = 0.35, 0.3  # of the whole draft
_SHORTEST_PART = 3  # words
_OPENS_FRAGMENT = frozenset("and as except like not once or to with".split())
_REPORTING = frozenset("allege argue believe claim fear hope say suggest suspect think".split())
_PRONOUNS = (["he"], ["it"], ["she"], ["they"])
_JOINING = frozenset({"include", "say"})  # "These include", and a repeated "they said"
# The only content words that tightening may drop or bring in, apart from other forms of a word.
_PADDING = frozenset(
    """ability able accordingly act actually addition additionally advise approximately
    basically basis capable carry compose concern conduct consequently constitute contain course
    currently due duration effect event fact feature follow frequently furthermore give go hence
    important indeed know large lie locate majority make nevertheless nonetheless note number
    numerous oblige order owe perform period place please possess prior process provide purpose
    refer regard render represent require respective responsible result serve situate subsequent
    subsequently take thereafter thereby together total unable undergo undertake utilise utilize
    well whilst""".split()
)
_PLAIN = frozenset("affect besides call get give late like make need often show still use".split())
_LINKS = (["but"], ["so"], ["also", ","], ["also"])
_SLACK = 4  # letters that a plainer phrase may add: "due to", "because of"
_STEM = 4  # letters that two forms of a word share: "decision", "decide"


def _content(text: str) -> Counter[str]:
    return Counter(word.lemma for word in Reading.of(text).content)


def _markup(text: str) -> list[str]:
    return re.findall(r"[^\w\s,.;:—–-]", text)


def _stands_alone(part: str) -> bool:
    is_closed = part.count("(") == part.count(")") and part.count('"') % 2 == 0
    words = part.replace(",", " ").lower().split()
    is_long = len(words) >= _SHORTEST_PART
    return is_closed and is_long and not part[0].islower() and words[0] not in _OPENS_FRAGMENT


def _ends_report(part: str, following: str) -> bool:
    """Cut off from "They believed", the rest of the belief would read as a fact."""
    is_claim, is_still = (not _REPORTING.isdisjoint(_content(text)) for text in (part, following))
    return is_claim and not is_still and not following.startswith("But ")


def _is_unsafe_seam(source: str, draft: str) -> bool:
    sentence = Editable(source)
    seams = [(sentence.words[c.start : c.end], c.words) for c in sentence.changes(draft)]
    # With no comma, "that" and "which" limit what is meant. "This is to" seldom reads well.
    if any(old in (["that"], ["which"]) and "." in new for old, new in seams):
        return True
    # A lone comma that becomes ". It" mostly stood between a long subject and its verb.
    is_lone_comma = len(seams) == 1 and seams[0][0] == [","] and seams[0][1][-1:] in _PRONOUNS
    return is_lone_comma or " This is to " in draft


def is_split_of(source: str, draft: str) -> bool:
    """Whether the draft is the source's content words, all of them, in more sentences."""
    parts = [span.of(draft) for span in split_sentences(draft)]
    was, now = _content(source), _content(draft)
    return (
        len(parts) > len(split_sentences(source))
        and all(map(_stands_alone, parts))
        and not any(starmap(_ends_report, pairwise(parts)))
        and was <= now
        and _JOINING.issuperset(now.keys() - was.keys())
        and (_markup(draft), draft[-1]) == (_markup(source), source[-1])
        and not _is_unsafe_seam(source, draft)
    )


def _has_form(word: str, others: Iterable[str]) -> bool:
    return any(word.startswith(other[:_STEM]) or other.startswith(word[:_STEM]) for other in others)


def _drops_padding(old: str, new: str) -> bool:
    """Whether the content words stay, in their order: moving them is where the model slips."""
    was, now = ([word.lemma for word in Reading.of(text).content] for text in (old, new))
    kept = [word for word in was if word not in _PADDING or _has_form(word, now)]
    written = [word for word in now if word not in _PLAIN or _has_form(word, was)]
    return (
        len(kept) == len(written)
        and all(_has_form(word, [other]) for word, other in zip(kept, written, strict=True))
        and all(old.count(mark) == new.count(mark) for mark in ".:")
        and _markup(old) == _markup(new)
    )


def tighten(source: str, draft: str) -> str:
    """The source with those of the draft's changes that only drop padding."""
    sentence, kept, is_whole = Editable(source), [], True
    for change in sentence.changes(draft):
        old, new = sentence.text(change.start, change.end), "".join(change.tokens)
        if sentence.has_capitals(change.start, change.end) or not _drops_padding(old, new):
            is_whole = False
        elif len(new) <= len(old) + _SLACK:
            kept.append(change)

    def stands(change: Change) -> bool:
        """A change of grammar words alone may depend on another that was refused."""
        words = sentence.words[change.start : change.end]
        if not change.tokens and {"the", "of"}.issubset(words):
            return False  # in "the results of the study", the noun is no padding
        if not FUNCTION_WORDS.issuperset(word for word in words if word.isalpha()):
            return True
        is_link = change.start == 0 and change.words in _LINKS
        return is_link or (is_whole and len(words) + len(change.words) > 1 and "there" not in words)

    return sentence.apply(filter(stands, kept))


class Recaster:
    def __init__(self, simplifier: Simplifier) -> None:
        self._simplifier = simplifier

    def tightened(self, source: str) -> str:
        [(draft, probability)] = self._simplifier.recast([source], TIGHTEN)
        return tighten(source, draft) if probability >= _LEAST_TIGHTENING_PROBABILITY else source

    def splits(self, sources: Sequence[str]) -> list[str]:
        """Of those that can be split."""
        drafts = zip(sources, self._simplifier.recast(sources, SPLIT), strict=True)
        return [
            draft
            for source, (draft, probability) in drafts
            if probability >= _LEAST_SPLIT_PROBABILITY and is_split_of(source, draft)
        ]
