"""The time and memory of one iteration, as the log grows."""

import os
import subprocess
import sys
from collections.abc import Callable
from itertools import islice

import numpy as np
from sqlalchemy import insert

from app.accounts import users
from app.backups.rows import set_last_id
from app.benchmarks.sandbox import sandbox
from app.learning.tables import Choice, ShownList, Vote
from app.services import Services
from ml.evaluation.report import Report
from ml.evaluation.speed import seconds
from ml.lexicon.vectors import Floats
from ml.ranking.judged import JudgedLists

_SIZES, _WRITERS, _BATCH = (0, 10_000, 100_000), 50, 5_000


Chooser = Callable[[Floats, np.random.Generator], int]  # from which candidates are good


def _mostly_well(good: Floats, chance: np.random.Generator) -> int:
    return int(np.argmax(2 * good - np.arange(len(good)) / 2 + chance.gumbel(size=len(good))))


def fill_log(services: Services, choices: int, choose: Chooser = _mostly_well) -> None:
    """Simulated choices, each on an item of its own, which is the costliest case.

    The lists are the general set's, with noise on every feature.
    """
    chance = np.random.default_rng(0)
    general = JudgedLists.load(services.settings.models_dir / "general_set.npz")
    evidence = np.column_stack([general.shipped, general.trigram, general.features])
    blocks, goods = (
        np.split(rows, np.cumsum(general.sizes)[:-1]) for rows in (evidence, general.votes)
    )
    numbers = iter(range(1, choices + 1))
    with services.database.begin() as session:
        writers = [users.create(session, f"simulated {n}").id for n in range(_WRITERS)]
        while batch := list(islice(numbers, _BATCH)):
            rows = []
            for number in batch:
                block = blocks[number % len(blocks)]
                position = choose(goods[number % len(blocks)], chance)
                key, candidates = str(number), [f"word{n}" for n in range(len(block))]
                noisy = block * chance.normal(1, 0.05, block.shape)
                rows.append({
                    "id": key, "list_id": key, "item": key, "number": number, "scope": "",
                    "user_id": writers[number % _WRITERS], "sentence": f"Sentence {number}.",
                    "start": 0, "end": 8, "lemma": f"target{number % 3000}", "pos": "n", "grade": 6,
                    "model": "shipped", "candidates": candidates, "seen": True, "action": "accept",
                    "evidence": noisy.astype("<f2").tobytes(),
                    "signature": services.feature_signature, "position": position,
                    "text": candidates[position], "wording": candidates[position],
                })  # fmt: skip
            for table in (ShownList, Choice, Vote):
                session.execute(insert(table), rows)
        set_last_id(session.connection(), Choice.metadata.tables[Choice.__tablename__])


def _retrain_in_child(services: Services) -> tuple[str, float, float]:
    environment = {
        **os.environ,
        "PLAINER_DATA_DIR": str(services.settings.data_dir),
        "PLAINER_DATABASE_URL": "",
    }
    # The child reports its own peak: the kernel's count for it would include this process's.
    script = """
import atexit, re, pathlib, app.cli
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]))
app.cli.main()
"""
    output: list[str] = []
    command = [sys.executable, "-P", "-c", script, "retrain"]
    took = seconds(
        lambda: output.extend(subprocess.check_output(command, env=environment, text=True).split())
    )
    return output[2].rstrip("."), took, int(output[-1]) / 1024


def measure_retraining() -> Report:
    columns = ["Simulated choices", "Outcome", "Seconds", "Peak memory, MB"]
    report = Report("`plainer retrain`, start to finish", columns, places=1)
    for size in _SIZES:
        with sandbox(None) as services:
            fill_log(services, size)
            report.rows.append([f"{size:,}", *_retrain_in_child(services)])
    return report
