"""What is never offered, whatever its score."""

import re

from ml.candidates.target import Target
from ml.resources import Resources
from ml.text.inflection import lemmas_by_pos

# Each rule folds one spelling of a word into another: British, American or hyphenated.
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("[- ']", ""),
        ("([iy])z", r"\1s"),
        ("(?<=..)ou(?=[rl])", "o"),
        ("[ao]e(?=..)", "e"),
        (r"([^aeiou])re(s?)$", r"\1er\2"),
        ("ence", "ense"),
        ("ogue", "og"),
        ("mme", "m"),
        ("dge(?=m)", "dg"),
        ("ph", "f"),
        ("^sk", "sc"),
        ("^[ei](?=n[qs])", "e"),
        ("ise$", "ice"),
        ("(?<=ward)s$", ""),
        (r"([lpst])\1", r"\1"),
    )
]
_NEGATING_PREFIXES = (
    "un",
    "in",
    "im",
    "il",
    "ir",
    "dis",
    "non",
    "non-",
    "anti",
    "mis",
    "de",
    "ab",
    "a",
)
_OPPOSED_AFFIXES = (
    ("over", "under"), ("pre", "post"), ("hyper", "hypo"), ("max", "min"), ("in", "ex"),
    ("im", "ex"), ("in", "de"), ("in", "out"), ("up", "down"), ("ful", "less"), ("en", "dis"),
    ("micro", "macro"), ("inter", "intra"),
)  # fmt: skip
_SHORT_WORDS = frozenset(
    "a am an as at be by do go if in is it me my no of on or so to up us we".split()
)
_SHORTEST_STEM = 4
# WordNet's files for animals, body parts, food, plants, substances and "of or about" adjectives.
_CONCRETE_TOPICS = frozenset({1, 5, 8, 13, 20, 27})
_MEDICAL_CLASSES = frozenset({"ill health", "medical care", "medical procedure", "drug"})
_MOSTLY = 0.6


def fold_spelling(phrase: str) -> str:
    for pattern, replacement in _SPELLINGS:
        phrase = pattern.sub(replacement, phrase)
    return phrase


def is_insult(resources: Resources, phrase: str) -> bool:
    phrase = phrase.lower()
    words = {phrase, *phrase.split(" "), *re.split(r"\W+", phrase)}
    words |= {lemma for word in words for lemma in lemmas_by_pos(word).values()}
    words |= {word[:-1] for word in words if word.endswith("s") and word not in resources.words}
    words |= {word[:-1] for word in words if word.endswith("s") and len(word) > _SHORTEST_STEM}
    return any(word in resources.insults or resources.wordnet.is_offensive(word) for word in words)


def is_opposite_by_affix(one: str, other: str) -> bool:
    for a, b in ((one, other), (other, one)):
        if len(b) >= _SHORTEST_STEM and any(a == prefix + b for prefix in _NEGATING_PREFIXES):
            return True
        for left, right in _OPPOSED_AFFIXES:
            if len(a) - len(left) >= _SHORTEST_STEM and (
                (a.startswith(left) and b == right + a.removeprefix(left))
                or (a.endswith(left) and b == a.removesuffix(left) + right)
            ):
                return True
    return False


def is_whole_word(resources: Resources, word: str) -> bool:
    if len(word) <= 2:
        return word in _SHORT_WORDS
    if "-" in word:
        return word in resources.words or all(is_whole_word(resources, w) for w in word.split("-"))
    words = resources.words
    in_dictionary = lemmas_by_pos(word) or resources.wordnet.has(word.removesuffix("s"))
    return word in words and bool(
        in_dictionary or resources.wordnet.has(word) or words.zipf(word) > 4.5
    )


def names_one_thing(target: Target) -> bool:
    """A disease, a species or a chemical: its neighbours in any model are other things."""
    wordnet = target.resources.wordnet

    def is_medical(number: int) -> bool:
        synset = wordnet.synsets[number]
        named = not _MEDICAL_CLASSES.isdisjoint(synset.lemmas)
        return named or any(map(is_medical, synset.hypernyms))

    technical = (
        share
        for number, share in wordnet.senses(target.lemma, target.pos).items()
        if wordnet.synsets[number].topic in _CONCRETE_TOPICS
        or (target.pos == "n" and is_medical(number))
    )
    return sum(technical) > _MOSTLY


class Guards:
    """The checks for one target."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._own = {target.slot.phrase, target.lemma}
        self._spellings = {fold_spelling(form) for form in self._own}
        self._opposites = target.resources.wordnet.opposites(target.lemma, target.pos)

    def allow(self, lemma: str, form: str) -> bool:
        """Not the word itself, a respelling, an opposite or an insult."""
        both = {lemma, form}
        return not (
            {fold_spelling(word) for word in both} & self._spellings
            or self._target.lemma in lemmas_by_pos(form).values()
            or both & self._opposites
            or any(is_opposite_by_affix(word, own) for word in both for own in self._own)
            or is_insult(self._target.resources, form)
        )
