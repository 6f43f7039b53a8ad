"""Lemmas and inflected forms, for single words and for phrases."""

from functools import lru_cache

import lemminflect

from ml.text.readability import count_syllables

# Penn tags, with WordNet's letter for each one's part of speech.
POS_OF_TAG = {
    "NN": "n", "NNS": "n",
    "VB": "v", "VBZ": "v", "VBD": "v", "VBN": "v", "VBG": "v",
    "JJ": "a", "JJR": "a", "JJS": "a",
    "RB": "r",
}  # fmt: skip
BASE_TAG = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB"}
_UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_NOUN_POSTMODIFIERS = ("of", "for", "in", "to", "on")
_ENDINGS: dict[str, tuple[str, ...]] = {"n": ("s",), "v": ("s", "ed", "ing")}
_CACHED_WORDS = 8_000
_AUXILIARIES = frozenset(
    "has have had having is are was were be been being am get gets got".split()
)
_ADVERBS = frozenset("not never also already just now then still often always since".split())


def head_index(words: list[str], pos: str) -> int:
    """The word that inflects: "GIVE up", "side EFFECT", "LACK of sleep"."""
    if pos == "v":
        return 0
    inner = (i for i, word in enumerate(words) if i and word in _NOUN_POSTMODIFIERS)
    return next(inner, len(words)) - 1


@lru_cache(maxsize=_CACHED_WORDS)
def lemmas_by_pos(word: str) -> dict[str, str]:
    """The dictionary's lemma for each part of speech that the word can have."""
    found = lemminflect.getAllLemmas(word)
    return {pos: found[name][0] for pos, name in _UNIVERSAL.items() if name in found}


@lru_cache(maxsize=_CACHED_WORDS)
def lemmatize(phrase: str, pos: str) -> str:
    words = phrase.split(" ")
    head = head_index(words, pos)
    word = words[head]
    if lemma := lemmas_by_pos(word).get(pos):
        words[head] = lemma
    elif not lemmas_by_pos(word) and word.endswith(_ENDINGS.get(pos, ())):
        words[head] = lemminflect.getAllLemmasOOV(word, _UNIVERSAL[pos])[_UNIVERSAL[pos]][0] or word
    return " ".join(words)


@lru_cache(maxsize=_CACHED_WORDS)
def forms(lemma: str, tag: str) -> tuple[str, ...]:
    """Every spelling of a word or phrase with this tag, the usual one first."""
    if tag not in POS_OF_TAG or tag in BASE_TAG.values():
        return (lemma,)
    if tag in ("JJR", "JJS") and not compares_by_suffix(lemma):
        return (f"{'more' if tag == 'JJR' else 'most'} {lemma}",)
    words = lemma.split(" ")
    head = head_index(words, POS_OF_TAG[tag])
    inflected = lemminflect.getInflection(words[head], tag) or (words[head],)
    return tuple(" ".join([*words[:head], form, *words[head + 1 :]]) for form in inflected)


def compares_by_suffix(adjective: str) -> bool:
    """Whether people say "bigger" and not "more big"."""
    short = count_syllables(adjective) <= (2 if adjective.endswith(("y", "le", "ow")) else 1)
    return short and "JJR" in lemminflect.getAllInflections(adjective, "ADJ")


def follows_auxiliary(before: list[str]) -> bool:
    """Whether a verb after these lower-case words is a participle."""
    words = (w for w in reversed(before) if w not in _ADVERBS and not w.endswith("ly"))
    word = next(words, "")
    return word.removesuffix("n't") in _AUXILIARIES or word.endswith("'ve")
