"""What is never offered, whatever its score."""

import re
from functools import lru_cache

from ml.candidates.target import Target
from ml.candidates.wordnet import WordNet
from ml.resources import Resources
from ml.text.inflection import lemmas_by_pos, lemmatize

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
        ("nium$", "num"),
        ("(?<=^[cst])y(?=[fr])", "i"),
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
# WordNet's files for animals, body parts, plants and substances.
_CONCRETE_TOPICS = frozenset({5, 8, 20, 27})
_MEDICAL_CLASSES = frozenset(
    {"physiological condition", "medical care", "medical procedure", "drug"}
)
_MOSTLY, _NEARLY_ALWAYS = 0.6, 0.85
_CACHED_WORDS = 8_000


@lru_cache(_CACHED_WORDS)
def fold_spelling(phrase: str) -> str:
    for pattern, replacement in _SPELLINGS:
        phrase = pattern.sub(replacement, phrase)
    return phrase


@lru_cache(_CACHED_WORDS)
def is_insult(resources: Resources, phrase: str) -> bool:
    phrase = phrase.lower()
    words = {phrase, *phrase.split(" "), *re.split(r"\W+", phrase)}
    words |= {lemma for word in words for lemma in lemmas_by_pos(word).values()}
    words |= {word[:-1] for word in words if word.endswith("s") and word not in resources.words}
    words |= {word[:-1] for word in words if word.endswith("s") and len(word) > _SHORTEST_STEM}
    return any(word in resources.insults or resources.wordnet.is_offensive(word) for word in words)


def opposites_by_affix(word: str) -> set[str]:
    """Spellings that would mean the reverse. Most are not words, which does no harm."""
    found = {prefix + word for prefix in _NEGATING_PREFIXES if len(word) >= _SHORTEST_STEM}
    swaps = [(prefix, "") for prefix in _NEGATING_PREFIXES]
    for old, new in (*swaps, *_OPPOSED_AFFIXES, *(pair[::-1] for pair in _OPPOSED_AFFIXES)):
        if len(word) - len(old) >= _SHORTEST_STEM:
            if word.startswith(old):
                found.add(new + word.removeprefix(old))
            if new and word.endswith(old):
                found.add(word.removesuffix(old) + new)
    return found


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


def _technical_senses(wordnet: WordNet, lemma: str, pos: str) -> dict[int, float]:
    def is_medical(number: int) -> bool:
        synset = wordnet.synsets[number]
        named = not _MEDICAL_CLASSES.isdisjoint(synset.lemmas)
        return named or any(map(is_medical, synset.hypernyms))

    def is_technical(number: int) -> bool:
        return wordnet.synsets[number].topic in _CONCRETE_TOPICS or is_medical(number)

    return {
        number: share
        for number, share in wordnet.senses(lemma, pos).items()
        if any(map(is_technical, [number] if pos == "n" else wordnet.synsets[number].about))
    }


def _is_jargon(target: Target) -> bool:
    """A word so rare that no table has it. The masked model could only guess from its spelling."""
    resources, forms = target.resources, (target.slot.phrase, target.lemma)
    tables = (resources.synonyms, resources.ppdb.vectors)
    if " " in target.lemma or any(form in table for form in forms for table in tables):
        return False
    parts = target.lemma.split("-")
    return len(parts) == 1 or not all(part in resources.words for part in parts)


def is_part_of(target: Target, form: str) -> bool:
    """ "Attack" for "heart attack", or "dash" for "dashboard": it drops half the meaning."""
    own = (target.slot.phrase, target.lemma)
    parts = {part for phrase in own for part in re.split("[ -]", phrase)}
    is_end = any(phrase.startswith(form) or phrase.endswith(form) for phrase in own)
    return is_end or parts.issuperset(form.split(" "))


def only_names_for(target: Target) -> set[str] | None:
    """All that may be offered for a disease, a species or a chemical; None for other words.

    Its neighbours in any model are other things, and a broader word drops a fact.
    """
    wordnet = target.resources.wordnet
    if _is_jargon(target):
        return {word for word, relation in target.relations.items() if relation.synonym}
    senses = _technical_senses(wordnet, target.lemma, target.pos)
    if sum(senses.values()) <= _MOSTLY:
        return None
    names = {lemma for number in senses for lemma in wordnet.synsets[number].lemmas}
    if sum(senses.values()) > _NEARLY_ALWAYS:
        return names
    # In "a plague of errors" the sentence itself suggests another of the word's senses.
    likely = {lemmatize(word, target.pos) for word in target.reading.best_words[0]}
    return names | {word for word, r in target.relations.items() if r.synonym and word in likely}


class Guards:
    """The checks for one target."""

    def __init__(self, target: Target) -> None:
        self._target = target
        own = {target.slot.phrase, target.lemma}
        self._spellings = {fold_spelling(form) for form in own}
        wordnet = target.resources.wordnet
        # Under every part of speech, since a noun and an adjective are easily confused.
        self._opposites = {word for pos in "nvar" for word in wordnet.opposites(target.lemma, pos)}
        if target.pos == "r":
            adjectives = wordnet.opposites(target.lemma.removesuffix("ly"), "a")
            self._opposites.update(f"{adjective}ly" for adjective in adjectives)
        self._opposites.update(*map(opposites_by_affix, own))
        self._opposites.update(*(target.resources.opposites.get(form, ()) for form in own))

    def allow(self, lemma: str, form: str) -> bool:
        """Not the word itself, a respelling, an opposite or an insult."""
        both = {lemma, form}
        return not (
            {fold_spelling(word) for word in both} & self._spellings
            or self._target.lemma in lemmas_by_pos(form).values()
            or both & self._opposites
            or is_insult(self._target.resources, form)
        )
