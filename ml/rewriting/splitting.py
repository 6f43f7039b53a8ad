"""Whether a draft is its source in shorter sentences, and nothing else."""

from collections import Counter
from itertools import pairwise, starmap

from ml.rewriting.edits import Editable, markup
from ml.rewriting.meaning.reading import Reading
from ml.text.sentences import split_sentences

_SHORTEST_PART = 3  # words
_OPENS_FRAGMENT = frozenset("and as except like not once or to with".split())
_REPORTING = frozenset("allege argue believe claim fear hope say suggest suspect think".split())
_PRONOUNS = (["he"], ["it"], ["she"], ["they"])
_JOINING = frozenset({"include", "say"})  # "These include", and a repeated "they said"


def _content(text: str) -> Counter[str]:
    return Counter(word.lemma for word in Reading.of(text).content)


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
        and (markup(draft), draft[-1]) == (markup(source), source[-1])
        and not _is_unsafe_seam(source, draft)
    )
