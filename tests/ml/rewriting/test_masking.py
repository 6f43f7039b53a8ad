import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.glossary import Entry, Glossary
from ml.rewriting.house_terms import breaks_glossary, ruled_terms
from ml.rewriting.masking import Masked
from ml.rewriting.prose import Prose, readable
from ml.text.spans import Span


def masked(sentence, *entries, keep=()):
    terms = ruled_terms(sentence, Glossary(entries))
    return Masked.of(sentence, markdown=True, keep=keep, terms=terms)


@pytest.mark.parametrize(
    ("sentence", "read"),
    [
        ("- Run `make all` prior to [the release](http://a.b/c).", "Run X1 prior to X2."),
        ("**Consult a physician.**", "Consult a physician."),
        ("It is **very important** to comply.[^1]", "It is X1 to comply."),
        ("Each plot,[3] of 5 m², costs ½ more.", "Each X1 of 5 X2, costs X3 more."),
        ("She said, “we shall endeavour to comply.”", 'She said, "X1."'),
        ("The X1 connector isn’t <b>hot swappable</b>.", "The X1 connector isn't X2."),
    ],
)
def test_what_must_not_change_is_hidden_and_comes_back(sentence, read):
    assert masked(sentence).text == read
    assert masked(sentence).restore(read) == sentence


PARTS = ["obtain", "the", "`a  b`", "[x y](u_v)", "**so**", "*it is*", "5 µg", "X2", "😀", "w[^1]"]


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=8))
def test_a_copied_draft_restores_the_sentence(parts):
    sentence = f"We {' '.join(parts)} now."
    assert masked(sentence).restore(masked(sentence).text) == sentence


@pytest.mark.parametrize("draft", ["Use X1.", "Use X2 and X1.", "Use X1, X1 and X2.", "X1 X2 X3"])
def test_a_draft_that_mishandles_a_stand_in_is_refused(draft):
    assert masked("Utilize `a` and `b`.").restore(draft) is None


def test_a_kept_span_is_hidden():
    assert masked("Consult the annual report.", keep=[Span(12, 25)]).text == "Consult the X1."


def test_glossary_terms_stay_or_give_way_in_the_right_form():
    entries = Entry("premium", "keep"), Entry("commence", "replace", "begin")
    sentence = masked("Premiums apply once cover has commenced.", *entries)
    assert sentence.text == "X1 apply once cover has X2."
    assert sentence.restore("You pay X1 once it has X2.") == "You pay premiums once it has begun."
    assert sentence.restore("X1 count once it has X2.").startswith("Premiums count")


def test_the_article_follows_the_preferred_term():
    sentence = masked("Ask a physician.", Entry("physician", "replace", "expert"))
    assert sentence.restore("See a X1.") == "See an expert."


def test_a_banned_word_may_stay_but_not_arrive():
    glossary = Glossary([Entry("kid", "never"), Entry("pill", "replace", "tablet")])
    assert breaks_glossary("Minors enter free.", "Kids get in free.", glossary)
    assert breaks_glossary("Take the medication.", "Take the pills.", glossary)
    assert not breaks_glossary("Kids enter free.", "Kids get in free.", glossary)


def test_headings_tables_and_code_are_no_sentences():
    text = "# Terms of the agreement\n\nFees\n\n| a b | c d e. |\n\n    x = 1\n\nYou must pay us."
    assert [span.of(text) for span in Prose(text, True).sentences()] == ["You must pay us."]
    assert Prose("Prohibited activities", False).sentences() == [Span(0, 21)]


def test_markup_is_not_graded():
    sentence = "1. Read **the** [guide](http://a.b/c), then run `ls -l`."
    assert readable(sentence, markdown=True) == "Read the guide, then run X."
