from ml.candidates.guards import is_insult
from ml.candidates.wordbook import Listing, Wordbook


def test_a_line_gives_each_wording_its_sense_and_place(tmp_path):
    (tmp_path / "book.txt").write_text("# A note\nexecute|v: carry out*, do; kill\nslay|v: kill*\n")
    wordbook = Wordbook(tmp_path / "book.txt")
    assert wordbook.wordings("execute", "v") == {
        "carry out": Listing(0, 0, True),
        "do": Listing(0, 1, False),
        "kill": Listing(1, 0, False),
    }
    assert wordbook.wordings("execute", "n") == {}
    assert wordbook.uses["kill"] == 2


def test_the_bundled_wordbook_offers_no_insult(resources):
    assert not [wording for wording in resources.wordbook.uses if is_insult(resources, wording)]


def test_a_suggestion_names_the_wordbook_among_its_sources(engine):
    text = "The claim was unsubstantiated."
    best, *_ = engine.suggest(text, text.index("unsub"), len(text) - 1)
    assert "wordbook" in best.sources
