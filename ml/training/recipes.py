"""Every recipe, in an order in which each finds the models that it needs."""

import importlib
import shutil

from ml.errors import InvalidInput, ModelUnavailable
from ml.paths import BUNDLED
from ml.training.job import Card, Job

RECIPES = (
    "wordnet", "trigram", "phrase2vec", "thesaurus", "ppdb", "synonyms", "words", "pair-scores",
    "tagger", "complexity", "replacements", "ranker", "rewordings", "edits",
    "word-level", "estimator", "entailment", "simplifier",
)  # fmt: skip


def train(name: str, job: Job) -> Card:
    """Rebuild one model and its card. What the folder lacks is copied from the bundled ones."""
    if name not in RECIPES:
        raise InvalidInput(f"No model is called {name!r}. Choose from: all, {', '.join(RECIPES)}.")
    for bundled in (path for path in BUNDLED.rglob("*") if path.is_file()):
        if not (copy := job.models / bundled.relative_to(BUNDLED)).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundled, copy)
    try:
        recipe = importlib.import_module(f"ml.training.{name.replace('-', '_')}")
    except ImportError as error:
        raise ModelUnavailable(
            f"Training needs {error.name}. Install the project with its [train] extra."
        ) from error
    card: Card = recipe.train(job)
    (job.models / "cards" / f"{name}.md").write_text(card.markdown(name), "utf-8")
    return card
