import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.text.articles import indefinite_article
from ml.text.inflection import forms, lemmatize
from ml.text.protected import find_code, find_quotations
from ml.text.readability import count_syllables, measure
from ml.text.sentences import split_sentences
from ml.text.tokens import tokenize


@pytest.mark.parametrize(
    "sentences",
    [
        ["Take 2.5 mg at 8 a.m.", "Rest after."],
        ["Come at 9 a.m. Monday."],
        ["Mr. Li works for Acme Inc.", "He is new."],
        ["Is it safe?", '"Yes," she said.', "Good!"],
        ['He asked "Why?" and left.'],
        ["See No. 5 on p. 3.", "The answer is no.", "Ask again."],
        ["1. Wash it.", "Dry it."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [span.of(text) for span in split_sentences(text)] == sentences


@given(st.text(alphabet='aB1 .?"\n\r-#', max_size=60))
def test_sentences_lose_no_character(text):
    joined = "".join(span.of(text) for span in split_sentences(text))
    assert "".join(joined.split()) == "".join(text.split())


def test_tokens_are_cleaned_but_keep_their_offsets():
    text = "🙂 su\ufb03\u00adcient don’t 1,200.50"
    tokens = tokenize(text)
    assert [token.text for token in tokens] == ["🙂", "sufficient", "don't", "1,200.50"]
    assert text[tokens[1].start : tokens[1].end] == "su\ufb03\u00adcient"


@pytest.mark.parametrize(
    "code",
    ["`a b`", "a@b.org", "https://a.org/b", "snake_case", "run()", "camelCase", "<b>", "C:\\dir"],
)
def test_code_is_found(code):
    text = f"Use {code}, then stop."
    assert [span.of(text) for span in find_code(text, markdown=False)] == [code]


def test_apostrophes_and_inches_open_no_quotation():
    text = "The boys' 5\" nail isn't 'the one' or “that”."
    assert [span.of(text) for span in find_quotations(text)] == ["'the one'", "“that”"]


@pytest.mark.parametrize(
    ("word", "syllables"),
    {"the": 1, "make": 1, "table": 2, "walked": 1, "wanted": 2, "boxes": 2, "makes": 1, "idea": 3,
     "approximately": 5, "nation": 2, "radio": 3, "being": 2, "people": 2, "statement": 2}.items(),
)  # fmt: skip
def test_syllables(word, syllables):
    assert count_syllables(word) == syllables


def test_readability_formulas():
    measured = measure([["the", "hospital", "is", "open", "today"]] * 30)
    assert (measured.words, measured.syllables, measured.polysyllables) == (150, 270, 30)
    assert (measured.flesch_kincaid, measured.smog) == (7.6, 8.8)
    assert measure([]).flesch_kincaid is None


@pytest.mark.parametrize(
    "phrase",
    [
        "an hour",
        "a house",
        "a useful",
        "an unusual",
        "a one-off",
        "an easy",
        "a unique",
        "an unimportant",
        "a european",
    ],
)
def test_articles(phrase):
    article, word = phrase.split()
    assert indefinite_article(word) == article


def test_phrases_inflect_at_their_head():
    assert forms("give up", "VBD")[0] == "gave up"
    assert forms("side effect", "NNS")[0] == "side effects"
    assert forms("point of view", "NNS")[0] == "points of view"
    assert forms("careful", "JJR") == ("more careful",)
    assert lemmatize("picked up", "v") == "pick up"
