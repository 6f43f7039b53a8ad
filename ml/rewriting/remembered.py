"""Changes that the training pairs make, offered for the hard words that drafts leave in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ml.rewriting.edits import Change, Editable
from ml.rewriting.meaning.reading import FUNCTION_WORDS

_LONGEST, _EACH = 5, 3  # words in a phrase, and wordings kept for it


def memorable(sentence: Editable, change: Change) -> tuple[str, str] | None:
    """A change of plain words that holds in other sentences too, as (old, new)."""
    old, new = sentence.words[change.start : change.end], change.words
    is_plain = all(token.strip().replace("-", "").isalpha() for token in (*old, *change.tokens))
    has_name = any(not token.islower() for token in change.tokens[not change.start :])
    is_phrase = 0 < len(new) <= _LONGEST >= len(old) and not FUNCTION_WORDS.issuperset(old)
    return (" ".join(old), " ".join(new)) if is_plain and is_phrase and not has_name else None


def commonest(changes: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in sorted(changes):
        counts[old][new] += 1
    return {old: [new for new, _ in found.most_common(_EACH)] for old, found in counts.items()}


def recall(sentence: Editable, wordings: Mapping[str, Sequence[str]]) -> Iterator[Change]:
    for start in range(len(sentence.words)):
        for end in range(start + 1, min(start + _LONGEST, len(sentence.words)) + 1):
            for wording in wordings.get(" ".join(sentence.words[start:end]), ()):
                if change := sentence.replacing(start, end, wording):
                    yield sentence.trimmed(change)
