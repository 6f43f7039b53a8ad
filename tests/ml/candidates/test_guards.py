import pytest

from ml.candidates.guards import fold_spelling, is_insult, is_whole_word, opposites_by_affix


@pytest.mark.parametrize(
    "pair",
    [
        "utilise utilize",
        "colour color",
        "centre center",
        "e-mail email",
        "anaemia anemia",
        "fulfil fulfill",
        "enquire inquire",
    ],
)
def test_respellings_fold_together(pair):
    assert len({fold_spelling(word) for word in pair.split()}) == 1


def test_different_words_do_not():
    assert fold_spelling("four") != fold_spelling("for")


@pytest.mark.parametrize(
    "pair",
    [
        "infrequent frequent",
        "able unable",
        "careful careless",
        "include exclude",
        "overpaid underpaid",
    ],
)
def test_opposites_by_affix(pair):
    one, other = pair.split()
    assert other in opposites_by_affix(one)
    assert one in opposites_by_affix(other)


def test_insults_are_caught_in_any_form(resources):
    assert all(
        is_insult(resources, word) for word in ("Idiots", "total moron", "half-wit", "retarded")
    )
    assert not any(
        is_insult(resources, word) for word in ("class", "assess", "pick up", "as", "title")
    )


def test_word_pieces_are_not_words(resources):
    assert not any(is_whole_word(resources, piece) for piece in ("util", "ing", "re", "ent"))
    assert all(is_whole_word(resources, word) for word in ("go", "before", "homes", "long-term"))
