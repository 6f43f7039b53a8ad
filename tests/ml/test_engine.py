import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from ml.errors import InvalidInput, InvalidSpan
from tests.support import span

NOTICE = (
    "Residents should anticipate considerable disruption while the contractor replaces the "
    "pavement. The committee will reimburse reasonable expenses and provide regular information."
)
PIECES = [
    "utilize",
    "prior to",
    "an",
    " ",
    " ",
    "\n",
    ". ",
    "🙂",
    "\u00ad",
    "`",
    '"',
    "ﬁ",
    "İ",
    "'s",
    "\0",
    "¨",
    "<mask>",
    "-",
    "e\u0301",
    "\ufffc",
    "½",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)


def test_a_lower_grade_highlights_more(engine):
    found = [
        {h.text for h in engine.analyze(NOTICE, grade=grade).highlights} for grade in (2, 6, 12)
    ]
    assert found[0] > found[1] > found[2]


def test_analyze_and_complexity_share_one_model(engine):
    highlights = engine.analyze(NOTICE).highlights
    assert highlights
    for highlight in highlights:
        assert engine.complexity(NOTICE, highlight.start, highlight.end).score == highlight.score


def test_complexity_answers_for_easy_and_protected_spans(engine):
    assert not engine.complexity(**span("We went home.", "home")).complex
    assert engine.complexity(**span('He said "exacerbate it".', "exacerbate")).complex


def test_quotations_are_checked_on_request(engine):
    text = 'He said "do not exacerbate it" twice.'
    assert engine.analyze(text).highlights == []
    assert [h.text for h in engine.analyze(text, protect_quotes=False).highlights] == ["exacerbate"]


def test_warnings(engine):
    def codes(text):
        return [warning.code for warning in engine.analyze(text).warnings]

    assert codes("Это не английский текст.") == ["not_english"]
    assert "partly_not_english" in codes(f"{NOTICE} Traiga su tarjeta a la cita y llegue temprano.")
    assert codes("It is short.") == ["short_for_flesch_kincaid", "short_for_smog"]
    assert codes("The cat sat on the mat. " * 30) == []


def test_a_lower_grade_never_prefers_a_harder_word(engine, resources):
    question = span("The plan met with vociferous opposition.", "vociferous")
    low, high = ({s.text: s.score for s in engine.suggest(**question, grade=g)} for g in (2, 12))
    words = sorted(low.keys() & high.keys(), key=resources.words.grade)
    losses = [high[word] - low[word] for word in words]
    assert losses[0] < losses[-1]


def test_a_hard_word_with_no_substitute_is_highlighted_and_offers_nothing(engine):
    text = "She was tested for tuberculosis."
    assert [h.text for h in engine.analyze(text).highlights] == ["tuberculosis"]
    assert engine.suggest(**span(text, "tuberculosis")) == []


@pytest.mark.parametrize(("start", "end"), [(-1, 2), (3, 3), (4, 2), (0, 99), (2, 3)])
def test_bad_spans_are_refused(engine, start, end):
    with pytest.raises(InvalidSpan):
        engine.suggest("We go.", start, end)


def test_bad_options_are_refused(engine):
    with pytest.raises(InvalidInput, match="from 2 to 12"):
        engine.analyze("We go.", grade=13)
    with pytest.raises(InvalidInput, match="markdown"):
        engine.analyze("We go.", format="html")


@given(texts, st.sampled_from(["text", "markdown"]))
@hypothesis_settings(max_examples=300)
def test_offsets_point_into_the_untouched_text(engine, text, format_):
    analysis = engine.analyze(text, grade=2, format=format_)
    assert all(text[h.start : h.end] == h.text for h in analysis.highlights)
    assert all(a.end <= b.start for a, b in pairwise(analysis.highlights))
    assert all(a.end <= b.start for a, b in pairwise(analysis.sentences))


@given(texts, st.data())
@hypothesis_settings(max_examples=40)
def test_any_span_gets_an_answer_whose_edits_cover_it(engine, text, data):
    text = f"We {text} obtain it"
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    if text[start:end].strip():
        assert 0 <= engine.complexity(text, start, end).score <= 1
        assert all(
            s.edit.start <= start and end <= s.edit.end for s in engine.suggest(text, start, end)
        )


def test_serving_imports_no_training_code_and_the_engine_no_service(engine):
    script = """
import sys, ml
assert ml.Engine().suggest("We utilize it.", 3, 10)
assert not {"app", "fastapi", "sqlalchemy"} & set(sys.modules)
import app.factory, app.worker.process
loaded = {"torch", "transformers", "gensim", "ml.datasets", "ml.evaluation", "ml.training"}
loaded &= set(sys.modules)
assert not loaded, loaded
"""
    subprocess.run([sys.executable, "-c", script], check=True)
