"""Changes that the word lists offer, in the form that the sentence needs."""

from collections.abc import Iterator
from functools import lru_cache

from ml.candidates.wordbook import Listing, Wordbook
from ml.rewriting.edits import Change, Editable
from ml.rewriting.meaning.reading import FUNCTION_WORDS
from ml.text.inflection import BASE_TAG, POS_OF_TAG, forms, lemmas_by_pos

_TAGS = [tag for tag in POS_OF_TAG if tag not in ("JJR", "JJS")]
_INFLECTING = ("be", "have", "do")  # the other grammar words, such as "can", take no ending
_BEST_OF_MAIN_SENSE = 3


def inflected(lemma: str, pos: str, wording: str) -> Iterator[tuple[str, str]]:
    """Each form of a word or phrase, with the wording in the same form."""
    (old_head, _, old_rest), (head, _, rest) = lemma.partition(" "), wording.partition(" ")
    if pos not in BASE_TAG:
        yield lemma, wording
    elif pos == "v" and head == old_head == "be":
        for verb in ("be", "is", "are", "was", "were", "been", "being"):
            yield f"{verb} {old_rest}", f"{verb} {rest}".strip()
    elif pos == "v" and head == "be":  # only here is the subject's number known
        yield forms(lemma, "VBZ")[0], f"is {rest}".strip()
    elif pos != "v" or head not in FUNCTION_WORDS or head in _INFLECTING:
        for tag in (tag for tag in _TAGS if POS_OF_TAG[tag] == pos):
            for form in (form for form in forms(lemma, tag) if tag != "NNS" or form != lemma):
                yield form, forms(wording, tag)[0]


@lru_cache(maxsize=2_000)
def listings(wordbook: Wordbook, word: str) -> dict[str, tuple[str, Listing]]:
    """The wordings for a word as it is written, each with its part of speech and its listing."""
    lemmas = {pos: lemmas_by_pos(word).get(pos, word) for pos in "nvar"}
    found: dict[str, tuple[str, Listing]] = {}
    for pos, lemma in lemmas.items():
        for wording, listing in wordbook.wordings(lemma, pos).items():
            for form, new in inflected(lemma, pos, wording):
                if form == word and (new not in found or listing[:2] < found[new][1][:2]):
                    found[new] = pos, listing
    return found


def look_up(sentence: Editable, wordbook: Wordbook) -> Iterator[Change]:
    for place, word in enumerate(sentence.words):
        for wording, (_, listing) in listings(wordbook, word).items():
            is_likely = listing.place < (1 if listing.sense else _BEST_OF_MAIN_SENSE)
            if is_likely and (change := sentence.replacing(place, place + 1, wording)):
                yield change
