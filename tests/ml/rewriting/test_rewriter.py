from statistics import mean

import pytest

from ml.datasets.pairs import read_written
from ml.errors import InvalidInput
from ml.glossary import Glossary
from ml.paths import BUNDLED, default_cache_dir, model_file
from ml.rewriting.controls import Controls
from ml.rewriting.policy import Policy, Prompt
from ml.rewriting.word_level import WordLevel
from ml.text.spans import Span
from ml.training.adapters import load_adapter

EASY = "The dog ran home."
HARD = "Employees are required to notify their supervisor prior to commencing any hazardous work."
UNSEEN = [pair.source for pair in read_written(held_out=True)[::100]]


def test_grades_rise_with_difficulty(engine):
    graded = engine.grade(f"{EASY} {HARD}")
    easy, hard = graded.sentences
    assert (easy.end, hard.start) == (len(EASY), len(EASY) + 1)
    assert 2 <= easy.grade < 4 < graded.grade < hard.grade <= 12


@pytest.mark.parametrize("text", ["", " \n", "12 ... 😀", "\ud800"])
def test_a_text_with_no_words_has_no_grade_and_stays(engine, text):
    assert engine.grade(text).grade is None
    assert engine.rewrite(text).text == text


def test_only_hard_sentences_change_and_the_nearest_draft_leads(engine):
    result = engine.rewrite(f"{EASY}\r\n\r\n{HARD}  ", grade=4)
    easy, hard = result.sentences
    assert (easy.status, hard.status) == ("unchanged", "rewritten")
    assert result.text == f"{EASY}\r\n\r\n{hard.text}  "
    assert hard.grade == engine.grade(hard.text).grade < hard.source_grade
    assert all(abs(other.grade - 4) >= abs(hard.grade - 4) for other in hard.alternatives)


def test_a_lower_grade_token_gives_easier_drafts(engine):
    rewriter = engine.rewriter
    graded = list(zip(UNSEEN, rewriter.estimator.grades(UNSEEN), strict=True))

    def reached(drop):
        prompts = [(source, Controls.towards(grade, grade - drop)) for source, grade in graded]
        return mean(rewriter.estimator.grades(rewriter.simplifier.generate(prompts)))

    assert reached(3) < reached(0.5) - 0.5


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{HARD[:-1]}{', notwithstanding any statutory provision' * 25}.", "too long"),
        (f"“{HARD}”", "quoted"),
        ("Die Mitarbeiter sind verpflichtet, ihren Vorgesetzten vorher zu informieren.", "English"),
    ],
)
def test_what_cannot_be_rewritten_comes_back_whole_with_the_reason(engine, text, reason):
    (sentence,) = engine.rewrite(text, grade=2).sentences
    assert (sentence.status, sentence.text) == ("withheld", text)
    assert reason in sentence.reason


def test_an_unfaithful_version_is_never_returned(engine, monkeypatch):
    versions = ["Workers may tell their boss before they start any risky work."]
    monkeypatch.setattr(engine.rewriter, "_wordings", lambda *_: versions)
    result = engine.rewriter.rewrite(HARD, Span(0, len(HARD)), grade=3, glossary=Glossary())
    assert (result.status, result.text, result.alternatives) == ("withheld", HARD, [])
    assert "“may”" in result.reason


def test_markdown_keeps_its_code_and_links(engine):
    kept = ["---\ntitle: Utilize the apparatus immediately.\n---", "`make all`", "[log](a/b.md)"]
    text = f"{kept[0]}\n\n- You are required to execute {kept[1]} prior to modifying the {kept[2]}."
    rewritten = engine.rewrite(text, grade=3, format="markdown").text
    assert rewritten != text
    assert all(part in rewritten for part in [*kept, "\n\n- "])


@pytest.mark.parametrize("options", [{"grade": 1}, {"grade": 13}, {"format": "html"}])
def test_bad_options_are_refused(engine, options):
    with pytest.raises(InvalidInput):
        engine.rewrite(EASY, **options)


def test_the_served_model_writes_what_the_trained_one_does(engine):
    policy = Policy(default_cache_dir())
    load_adapter(policy, BUNDLED / "simplifier.safetensors")
    prompts = [Prompt(source, Controls.towards(8, 6)) for source in UNSEEN[:8]]
    pairs = zip(policy.rewrite(prompts), engine.rewriter.simplifier.generate(prompts), strict=True)
    assert sum(trained == served for trained, served in pairs) >= 4  # int8 tips close choices


def test_a_models_folder_from_before_rewriting_gets_the_bundled_adapters(tmp_path):
    (tmp_path / "estimator.safetensors").touch()
    assert model_file(tmp_path, "estimator.safetensors").parent == tmp_path
    assert model_file(tmp_path, "simplifier.safetensors").parent == BUNDLED


@pytest.mark.parametrize(("hard", "plain"), [("purchase", "buy"), ("procure", "get")])
def test_one_plainer_word_lowers_the_level_of_a_long_sentence(resources, hard, plain):
    frame = "The council will {} the land beside the river before the end of the coming year."
    level = WordLevel(resources).of
    assert level(frame.format(plain)) < level(frame.format(hard)) - 0.025
