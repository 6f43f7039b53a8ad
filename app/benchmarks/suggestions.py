"""TSAR-2022, through the API."""

from app.benchmarks.sandbox import local_client, sandbox
from ml import Engine
from ml.datasets.substitution import Item
from ml.evaluation.metrics import substitution_scores
from ml.evaluation.report import Report


def evaluate_suggestions(engine: Engine, items: list[Item]) -> Report:
    shown = []
    with sandbox(engine) as services, local_client(services) as client:
        for item in items:
            body = {"text": item.text, "start": item.start, "end": item.end}
            reply = client.post("/api/v1/suggest", json=body).raise_for_status().json()
            shown.append([candidate["text"].lower() for candidate in reply["candidates"]])
    scores = substitution_scores(shown, [item.votes for item in items])
    return Report(
        f"TSAR-2022 English test set, {len(items)} items", list(scores), [list(scores.values())]
    )
