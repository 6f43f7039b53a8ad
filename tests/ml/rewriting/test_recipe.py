from ml.datasets.pairs import Pair
from ml.paths import BUNDLED, default_cache_dir
from ml.training import recipes, simplifier
from ml.training.job import Job


def test_every_stage_of_the_simplifier_runs_with_a_users_pairs(engine, tmp_path, monkeypatch):
    assert engine.rewriter  # which downloads the base models
    (tmp_path / "hub").symlink_to(default_cache_dir() / "hub")
    tiny = simplifier._Size(6, 0.5, 3, 2, 1, 4, 1e-3, 1, 1, 1e-4, 1)
    monkeypatch.setattr(simplifier, "_SIZE", tiny)
    monkeypatch.setattr(simplifier, "_LONGEST_RL_WORDS", 8)
    monkeypatch.setattr(simplifier, "read_public", lambda data: [])
    pairs = [
        Pair("They purchased a vehicle.", "They bought a vehicle.", (7, 3)),
        Pair("Take 5 mg daily.", "Take 50 mg daily.", (7, 3)),
    ]
    models, progress = tmp_path / "models", []
    card = recipes.train("simplifier", Job(tmp_path, models, tmp_path, progress.append, pairs))
    (graded,) = (path.read_text("utf-8") for path in tmp_path.glob("training/*/graded-pairs.json"))
    assert '"They bought a vehicle.", 7, 3' in graded
    assert "50 mg" not in graded
    assert "2 pairs from --pairs" in card.data
    assert any(line.startswith("simplifier-reinforce: step 1") for line in progress)
    stages = [models / "simplifier.safetensors", *(models / "baselines").iterdir()]
    assert len({path.read_bytes() for path in [*stages, BUNDLED / "simplifier.safetensors"]}) == 4
