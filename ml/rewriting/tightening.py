"""The changes in a draft that drop padding, and nothing else."""

from collections.abc import Iterable

from ml.rewriting.edits import Change, Editable, markup
from ml.rewriting.meaning.reading import FUNCTION_WORDS, Reading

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
        and markup(old) == markup(new)
    )


def tighten(source: str, draft: str) -> str:
    """The source with those of the draft's changes that only drop padding."""
    sentence, kept, is_whole = Editable(source), [], True
    for change in sentence.changes(draft):
        old, new = sentence.text(change.start, change.end), "".join(change.tokens)
        if "there" in old.lower().split():  # the rest of the draft hangs on its going
            return source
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
        return is_link or (is_whole and len(words) + len(change.words) > 1)

    return sentence.apply(filter(stands, kept))
