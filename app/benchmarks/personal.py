"""How much a writer's own choices improve their later lists, for simulated writers."""

import random
import uuid
from collections import Counter

import numpy as np

from app.benchmarks.sandbox import local_client, sandbox
from ml import Engine
from ml.datasets.substitution import Item
from ml.evaluation.report import Report

_WRITERS, _FEWEST_SENTENCES, _SLIP = 5, 3, 0.1


def _places(engine: Engine, items: list[Item], writer: int) -> list[tuple[int, int]]:
    """Where each later choice stood in the personal list and in the shared one.

    The writer has a fixed liking for every word, and takes the best liked of the suggestions that
    people accepted in that sentence. One time in ten they take another.
    """
    chance, places = random.Random(writer), []
    ordered = chance.sample(items, len(items))
    with sandbox(engine) as services, local_client(services) as client:
        for position, item in enumerate(ordered):
            body = {"text": item.text, "start": item.start, "end": item.end}
            reply = client.post("/api/v1/suggest", json=body).raise_for_status().json()
            personal = [candidate["text"] for candidate in reply["candidates"]]
            shared = [s.text for s in engine.suggest(item.text, item.start, item.end)]
            if good := [text for text in shared if text.lower() in item.votes]:
                liked = max(
                    good, key=lambda text: random.Random(f"{writer} {text.lower()}").random()
                )
                text = chance.choice(good) if chance.random() < _SLIP else liked
                choice = {
                    "id": str(uuid.uuid4()),
                    "suggestion_id": reply["id"],
                    "action": "accept",
                    "text": text,
                }
                client.post("/api/v1/choices", json=choice).raise_for_status()
                if position >= len(ordered) / 2:
                    places.append((personal.index(text), shared.index(text)))
    return places


def evaluate_personal(engine: Engine, items: list[Item]) -> Report:
    counts = Counter(item.target.lower() for item in items)
    repeated = [item for item in items if counts[item.target.lower()] >= _FEWEST_SENTENCES]
    places = np.array(
        [pair for writer in range(_WRITERS) for pair in _places(engine, repeated, writer)]
    )
    rows = [
        [name, 100 * np.mean(column == 0), 100 * np.mean(1 / np.log2(column + 2))]
        for name, column in zip(("personal", "shared"), places.T, strict=True)
    ]
    title = f"{_WRITERS} simulated writers, {len(places)} later choices on words that recur"
    return Report(title, ["Order", "Choice was first, %", "NDCG@10"], rows, places=1)
