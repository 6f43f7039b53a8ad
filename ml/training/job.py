"""What every training recipe is given, and the card that it hands back."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ml.datasets.pairs import Pair

SEED = 13


@dataclass(frozen=True)
class Job:
    data: Path  # the public data sets
    models: Path  # where models are written, and earlier ones are read from
    cache: Path  # downloads and checkpoints
    report: Callable[[str], None] = print
    pairs: Sequence[Pair] = ()  # a user's own graded pairs, for the simplifier
    run: str = ""  # keeps apart the checkpoints of runs with different inputs

    def checkpoint(self, name: str) -> Path:
        folder = self.cache / "training" / self.run
        folder.mkdir(parents=True, exist_ok=True)
        return folder / name

    def stage(self, name: str, build: Callable[[Path], object]) -> Path:
        """Build a checkpoint file once. A killed run leaves no half-written one."""
        path = self.checkpoint(name)
        if not path.exists():
            self.report(f"building {name}")
            partial = path.with_name(f"partial-{name}")
            build(partial)
            partial.replace(path)
        return path

    def json_stage(self, name: str, compute: Callable[[], Any]) -> Any:
        path = self.stage(name, lambda out: out.write_text(json.dumps(compute()), "utf-8"))
        return json.loads(path.read_text("utf-8"))


@dataclass(frozen=True)
class Card:
    summary: str
    data: list[str]
    settings: dict[str, object]
    scores: dict[str, float] = field(default_factory=dict)

    def markdown(self, name: str) -> str:
        lines = [f"# {name}", "", self.summary, "", f"Rebuild: `plainer train {name} --data DIR`"]
        lines += ["", "## Data", "", *(f"- {credit}" for credit in self.data)]
        lines += ["", "## Settings", "", *(f"- {k}: {v}" for k, v in self.settings.items())]
        if self.scores:
            lines += ["", "## Scores", "", *(f"- {k}: {v:.3f}" for k, v in self.scores.items())]
        return "\n".join(lines) + "\n"
