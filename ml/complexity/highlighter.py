"""From a text to its highlights, sentences, readability and warnings."""

from collections.abc import Iterator, Sequence

import numpy as np

from ml.complexity.features import Query
from ml.complexity.model import ComplexityModel
from ml.glossary import Glossary
from ml.resources import Resources
from ml.results import Analysis, Highlight, Notice
from ml.text import readability
from ml.text.inflection import lemmas_by_pos
from ml.text.language import is_foreign, without_names
from ml.text.names import find_names
from ml.text.protected import blank_out, find_code, find_quotations
from ml.text.sentences import split_sentences
from ml.text.spans import Span, SpanSet
from ml.text.tokens import FILLER, Token, tokenize

# The share of readers who must find a span hard, by grade. Grade 6 was set on CWI's dev sets.
_THRESHOLDS = {2: 0.1, 6: 0.25, 12: 0.6}
_EVERYDAY_ZIPF = 5.3  # no such word reaches any threshold, so it is not scored
_RARE_IN_TERM_ZIPF = 3.6
_KNOWN_BY_AGE_OVER_GRADE = 1.5  # grade 6 readers, aged 11, know what is learned by 7.5
_LONGEST_WORD = 40
_FEWEST_WORDS_TO_JUDGE = 4
_MOSTLY_FOREIGN = 0.7


class Highlighter:
    def __init__(self, resources: Resources, model: ComplexityModel) -> None:
        self._resources = resources
        self._model = model
        self._longest_phrase: dict[tuple[str, ...], int] = {}  # by its first two words
        for words in sorted(map(str.split, resources.plain_language.phrases), key=len):
            self._longest_phrase[tuple(words[:2])] = len(words)

    def analyze(
        self,
        text: str,
        *,
        grade: int,
        markdown: bool,
        protect_quotes: bool,
        glossary: Glossary | None = None,
    ) -> Analysis:
        prose = blank_out(text, find_code(text, markdown=markdown), FILLER)
        tokenised = ((span, tokenize(prose, *span)) for span in split_sentences(prose))
        sentences = {
            s: tokens for s, tokens in tokenised if any(t.text[0].isalnum() for t in tokens)
        }
        english, warnings = _english_sentences(list(sentences.values()))
        quotations = SpanSet(find_quotations(prose) if protect_quotes else [])
        queries = [
            (query, is_ruled)
            for tokens in english
            for query, is_ruled in self._queries(prose, tokens, grade, glossary)
            if not quotations.overlaps(*_span_of(query))
        ]
        shares = self._model.shares([query for query, _ in queries]).tolist()
        threshold = np.interp(grade, list(_THRESHOLDS), list(_THRESHOLDS.values()))
        highlights: list[Highlight] = []
        for (query, is_ruled), share in zip(queries, shares, strict=True):
            span = _span_of(query)
            # A phrase comes before its words, and wins when it is hard itself.
            is_free = not highlights or span.start >= highlights[-1].end
            if is_free and (is_ruled or share >= threshold):
                highlights.append(Highlight(*span, span.of(text), round(share, 4)))
        measured = readability.measure(
            [[t.lower for t in tokens if t.text[0].isalnum()] for tokens in english]
        )
        return Analysis(highlights, list(sentences), measured, warnings + length_warnings(measured))

    def _queries(
        self, prose: str, tokens: Sequence[Token], grade: int, glossary: Glossary | None
    ) -> Iterator[tuple[Query, bool]]:
        """The spans to score, each with whether the glossary asks to replace it, hard or not."""
        protected, to_replace = find_names(tokens, self._resources.words), {}
        for match in glossary.matches(tokens) if glossary else ():
            if match.rule == "keep":
                protected.update(range(match.first, match.last))
            elif match.rule == "replace" and _is_unbroken(prose, tokens[match.first : match.last]):
                to_replace[match.first] = match.last
        for index, token in enumerate(tokens):
            if index in to_replace:
                yield Query(tokens, index, to_replace[index]), True
            elif token.is_word and index not in protected:
                last = self._phrase_end(prose, tokens, index)
                if last and protected.isdisjoint(range(index, last)):
                    yield Query(tokens, index, last), False
                if self._may_be_hard(tokens, index, grade):
                    yield Query(tokens, index, index + 1), False

    def _may_be_hard(self, tokens: Sequence[Token], index: int, grade: int) -> bool:
        word = tokens[index].lower.removesuffix("'s")
        if not (2 < len(word) <= _LONGEST_WORD and word.replace("-", "").isalpha()):
            return False
        # CWI's readers were adults, many of them learners, who marked words such as "scratched".
        if self._resources.words.facts(word).age <= grade + _KNOWN_BY_AGE_OVER_GRADE:
            return False
        zipf = self._resources.words.zipf(word)
        return zipf < _RARE_IN_TERM_ZIPF or (
            zipf < _EVERYDAY_ZIPF and not self._is_in_term(tokens, index)
        )

    def _phrase_end(self, prose: str, tokens: Sequence[Token], first: int) -> int | None:
        """Where the longest listed phrase that starts here ends."""
        plain = self._resources.plain_language
        longest = self._longest_phrase.get(tuple(t.lower for t in tokens[first : first + 2]), 0)
        for last in range(min(first + longest, len(tokens)), first + 1, -1):
            phrase = " ".join(token.lower for token in tokens[first:last])
            previous = tokens[first - 1].lower if first else ""
            is_listed = phrase in plain.phrases and plain.applies_after(phrase, previous)
            if is_listed and _is_unbroken(prose, tokens[first:last]):
                return last
        return None

    def _is_in_term(self, tokens: Sequence[Token], index: int) -> bool:
        """In "multiple sclerosis", no other word can stand for "multiple"."""
        for first in (index - 1, index):
            if first >= 0 and first + 1 < len(tokens):
                head = tokens[first + 1].lower
                term = f"{tokens[first].lower} {lemmas_by_pos(head).get('n', head)}"
                if self._resources.wordnet.has(term, "n"):
                    return True
        return False


def _is_unbroken(prose: str, tokens: Sequence[Token]) -> bool:
    """Whether no code or markup stands between the words."""
    return FILLER not in prose[tokens[0].start : tokens[-1].end]


def _span_of(query: Query) -> Span:
    last = query.tokens[query.last - 1]
    return Span(query.tokens[query.first].start, last.end - 2 * last.lower.endswith("'s"))


def _english_sentences(sentences: list[list[Token]]) -> tuple[list[list[Token]], list[Notice]]:
    english, foreign_words, judged_words = [], 0, 0
    for tokens in sentences:
        words = [token for token in tokens if token.is_word]
        plain = without_names([word.text for word in words])
        if is_foreign(plain):
            foreign_words += len(words)
            judged_words += len(words)
        else:
            english.append(tokens)
            judged_words += len(words) * (len(plain) >= _FEWEST_WORDS_TO_JUDGE)
    if not foreign_words:
        return english, []
    if foreign_words >= _MOSTLY_FOREIGN * judged_words:
        message = "This does not look like English, so nothing is highlighted."
        return [], [Notice("not_english", message)]
    message = "Some sentences do not look like English. They were not checked."
    return english, [Notice("partly_not_english", message)]


def length_warnings(measured: readability.Readability) -> list[Notice]:
    words, sentences = (
        readability.FEWEST_WORDS_FOR_FLESCH_KINCAID,
        readability.FEWEST_SENTENCES_FOR_SMOG,
    )
    warnings = []
    if 0 < measured.words < words:
        message = f"Flesch-Kincaid is only a rough guide under {words} words."
        warnings.append(Notice("short_for_flesch_kincaid", message))
    if 0 < measured.sentences < sentences:
        message = f"SMOG is only a rough guide under {sentences} sentences."
        warnings.append(Notice("short_for_smog", message))
    return warnings
