import pytest

from ml.complexity.model import ComplexityModel
from ml.datasets.cwi import GENRES, read_cwi
from ml.datasets.substitution import read_lexmturk, read_own_items
from ml.evaluation.metrics import macro_f1, substitution_scores
from ml.paths import BUNDLED
from ml.resources import Resources
from ml.text.slot import Slot
from ml.training import recipes
from ml.training.job import Job


def write_cwi(data):
    """A small set in CWI's format: each example's target is hard, and its first word easy."""
    folder = data / "complexity/cwi2018"
    folder.mkdir(parents=True)
    rows = [
        f"hit\t#1-2 {item.text}\t{start + 5}\t{end + 5}\t-\t10\t10\t0\t0\t0\t{share}\n"
        for item in read_own_items()[:150]
        for start, end, share in ((item.start, item.end, 0.6), (0, item.text.index(" "), 0.0))
    ]
    for genre in GENRES:
        for part in ("Train", "Dev"):
            (folder / f"{genre}_{part}.tsv").write_text("".join(rows), "utf-8")


def test_a_recipe_writes_a_working_model_and_its_card(tmp_path):
    write_cwi(tmp_path)
    assert read_cwi(tmp_path, "WikiNews", "Dev")[1][1:3] == (0, 3)
    out = tmp_path / "models"
    recipes.train("complexity", Job(tmp_path, out, tmp_path / "cache"))
    assert (out / "complexity.txt.gz").read_bytes() != (BUNDLED / "complexity.txt.gz").read_bytes()
    assert "CWI 2018" in (out / "cards/complexity.md").read_text("utf-8")
    model, text = ComplexityModel(Resources(out)), "The firm will ameliorate the road."
    assert model.judge(Slot.find(text, 14, 24)).complex
    assert not model.judge(Slot.find(text, 0, 3)).complex


def test_a_stage_that_is_cut_off_runs_again_and_a_finished_one_does_not(tmp_path):
    job = Job(tmp_path, tmp_path, tmp_path)

    def cut_off(path):
        path.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        job.stage("stage", cut_off)
    job.stage("stage", lambda path: path.write_text("whole"))
    assert job.stage("stage", cut_off).read_text() == "whole"


def test_lexmturk_is_read_with_its_quirks(tmp_path):
    path = tmp_path / "substitution/lexmturk/lex.mturk.txt"
    path.parent.mkdir(parents=True)
    path.write_bytes(b'header\n"The caf\xe9 , alas , is vast ."\tvast\tbig\tBig\tvast\thuge\r\n')
    (item,) = read_lexmturk(tmp_path)
    assert (item.text, item.target, item.votes) == (
        "The café, alas, is vast.",
        "vast",
        {"big": 2, "huge": 1},
    )


def test_metrics():
    assert macro_f1([1, 1, 0, 0], [1, 0, 0, 0]) == pytest.approx((2 / 3 + 4 / 5) / 2)
    scores = substitution_scores([["a", "x"], ["x", "b"], []], [{"a"}, {"b"}, {"c"}])
    assert [scores[n] for n in ("ACC@1", "Potential@10", "precision")] == [1 / 3, 2 / 3, 0.5]


def test_every_model_has_a_card_and_fits_the_wheel():
    assert {path.stem for path in (BUNDLED / "cards").iterdir()} == set(recipes.RECIPES)
    sizes = [path.stat().st_size for path in BUNDLED.iterdir() if path.is_file()]
    assert max(sizes) < 45e6
    assert sum(sizes) < 95e6


def test_nothing_trains_on_the_general_set():
    general = {item.text for item in read_own_items(BUNDLED / "general_set.txt")}
    assert general.isdisjoint(item.text for item in read_own_items())
