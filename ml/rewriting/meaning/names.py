"""Names, dates in words, links and quotations: what a draft must copy and may not make up."""

import re
from collections.abc import Iterator

from ml.lexicon.words import Words
from ml.rewriting.meaning.reading import FUNCTION_WORDS, Fault, Reading
from ml.text.inflection import lemmas_by_pos
from ml.text.names import find_names
from ml.text.protected import find_code, find_quotations
from ml.text.sentences import split_sentences
from ml.text.tokens import tokenize

_LETTERS = re.compile(r"[^\W\d_]+")
_ENDINGS = ("", "y", "ies", "ian", "ese", "n", "ern")
_ENDING = re.compile(r"(?<=\w{4})(?:ies|ian|ese|ern|(?<=a)n|y)$")
_LONGEST_TERM = 2  # words
_SHORT_FORMS = {"US": "United States", "UK": "United Kingdom", "EU": "European Union"}


def _names(reading: Reading, words: Words) -> Iterator[str]:
    for span in split_sentences(reading.text):
        tokens = tokenize(reading.text, *span)
        for index in sorted(find_names(tokens, words)):
            parts = _LETTERS.findall(tokens[index].text.partition("'")[0])
            for part in (part for part in parts if not part.islower()):
                lower = part.lower()
                # The first word's capital says nothing, unless no dictionary has the word.
                is_plain = index == 0 and part.istitle() and lower in words and lemmas_by_pos(lower)
                is_plain = is_plain and words.facts(lower).capital_share < 0.5
                is_function_word = lower in FUNCTION_WORDS and (len(part) == 1 or part.istitle())
                if not is_plain and (not is_function_word or (part == "May" and index)):
                    yield part


def _spellings(reading: Reading) -> set[str]:
    """Each word, with the names that it may stand for: "Japanese" for "Japan"."""
    found = set()
    for word in _LETTERS.findall(reading.text.lower()):
        stem = _ENDING.sub("", word)
        found |= {word, word.removesuffix("s"), *(stem + end for end in _ENDINGS if stem != word)}
        found |= {word + end for end in _ENDINGS if len(word) > 3} | {f"{word}s"}
    for short, full in _SHORT_FORMS.items():
        if re.search(rf"\b(?:{short[0]}\.? ?{short[1]}|{full})\b", reading.text):
            found |= {*f"{short} {short[0]} {short[1]} {full}".lower().split()}
    return found


def changed_name(source: Reading, draft: Reading, words: Words) -> Fault | None:
    for own, other, verb in ((source, draft, "lost or changed"), (draft, source, "added")):
        spellings = _spellings(other)
        for name in _names(own, words):
            if name.lower() not in spellings:
                return Fault("name", f"{verb} the name or date “{name}”")
    return None


def changed_literal(source: Reading, draft: Reading) -> Fault | None:
    """Links, addresses and code, and what stands between quotation marks."""

    def links(text: str) -> list[str]:
        return [span.of(text) for span in find_code(text, markdown=False)]

    def quotations(text: str) -> list[str]:
        return [span.of(text).strip("\"'«».,;:!? ") for span in find_quotations(text)]

    for own, other, verb in ((source, draft, "lost or changed"), (draft, source, "added")):
        for link in links(own.text):
            if not re.search(rf"{re.escape(link)}(?![\w/]|\.\w)", other.text):
                return Fault("link", f"{verb} “{link}”")
        for quotation in quotations(own.text):
            # A term may lose its quotation marks. Someone's words may not.
            needs_marks = own is source and len(quotation.split()) > _LONGEST_TERM
            if quotation not in (quotations(other.text) if needs_marks else other.text):
                return Fault("quotation", f"{verb} the quoted words “{quotation}”")
    return None
