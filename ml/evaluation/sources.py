"""What each source of candidates adds, and how much of a public wordy list is covered."""

import re
from collections import defaultdict
from pathlib import Path

from ml import Engine
from ml.candidates.pool import SOURCES
from ml.datasets.substitution import Item
from ml.evaluation.metrics import substitution_scores
from ml.evaluation.report import Report
from ml.grades import DEFAULT_GRADE
from ml.text.slot import Slot


def evaluate_sources(engine: Engine, items: list[Item]) -> Report:
    """The ranker is not retrained, and keeps the features that a left-out source gives it."""
    shown: dict[str, list[list[str]]] = defaultdict(list)
    finds, finds_alone = dict.fromkeys(SOURCES, 0), dict.fromkeys(SOURCES, 0)
    for item in items:
        slot = Slot.find(item.text, item.start, item.end)
        for left_out in ("", *SOURCES):
            scored = engine.suggester.score_without(slot, left_out)
            candidates = scored.shortlist.candidates
            shown[left_out].append([candidates[row].form for row in scored.offered(DEFAULT_GRADE)])
            if not left_out:
                right = [c.sources.keys() for c in candidates if c.form in item.votes]
                for source in SOURCES:
                    finds[source] += any(source in sources for sources in right)
                    finds_alone[source] += sum(sources == {source} for sources in right)
    report = Report(
        "What each source adds",
        ["Source", "Items with a right word", "Right words only it found", "ACC@1 without it",
         "Potential@10 without it"],
    )  # fmt: skip
    for source in SOURCES:
        scores = substitution_scores(shown[source], [item.votes for item in items])
        row: list[str | float] = [finds[source] / len(items), str(finds_alone[source])]
        report.rows.append([source, *row, scores["ACC@1"], scores["Potential@10"]])
    return report


def evaluate_wordy_coverage(engine: Engine, data: Path) -> Report:
    """Each entry of plainlanguage.gov's list is set in one bare frame, so this is a rough count."""
    table = (data / "wordlists/plainlanguage/use-simple-words-phrases.md").read_text("utf-8")
    entries = re.findall(r"^\|?\s*\**([a-z][a-z ]+?)\**\s*\|", table, re.MULTILINE)
    lead = "It says "
    highlighted = offered = 0
    for entry in entries:
        text = f"{lead}{entry} here."
        highlighted += bool(engine.analyze(text).highlights)
        offered += bool(engine.suggest(text, len(lead), len(lead) + len(entry)))
    row: list[str | float] = [str(len(entries)), highlighted / len(entries), offered / len(entries)]
    return Report(
        "plainlanguage.gov's wordy list", ["Entries", "Highlighted", "With a suggestion"], [row]
    )
