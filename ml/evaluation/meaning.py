"""Whether the meaning checks stop changed facts, and let faithful rewrites through."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from ml.datasets.pairs import read_asset, read_plaba_sources
from ml.evaluation.corruptions import KINDS, corrupt
from ml.evaluation.report import Report
from ml.rewriting.grading import plain
from ml.rewriting.prose import Prose
from ml.rewriting.rewriter import Rewriter

_EACH_KIND, _SEED, _LONGEST_WORDS = 25, 4, 60


def faithful_references(data: Path, part: str) -> list[tuple[str, str]]:
    """One seeded reference for each source, kept if it was model-labelled as losing no fact."""
    listed = Path(__file__).with_name(f"asset-{part}-faithful.txt").read_text("utf-8")
    places = (map(int, place.split(".")) for place in listed.split())
    items = read_asset(data, part)
    return [(plain(items[line][0]), plain(items[line][1][number])) for line, number in places]


def real_sentences(data: Path, part: str, documents: Sequence[str]) -> list[str]:
    found = [source for source, _ in read_asset(data, part)] + read_plaba_sources(data, part)
    found += [span.of(text) for text in documents for span in Prose(text, False).sentences()]
    return [plain(sentence) for sentence in found if len(sentence.split()) <= _LONGEST_WORDS]


def evaluate_checks(rewriter: Rewriter, data: Path, documents: Sequence[str]) -> Report:
    corrupted = list(corrupt(real_sentences(data, "test", documents), _EACH_KIND, _SEED))
    checks = rewriter.checks

    def verdicts(source: str, draft: str) -> tuple[bool, bool]:
        return bool(checks.rules.fault(source, draft)), bool(checks.fault(source, draft))

    judged = [(kind, verdicts(source, draft)) for kind, source, draft in corrupted]
    groups = {kind: [verdict for own, verdict in judged if own == kind] for kind in KINDS}
    groups["All corruptions"] = [verdict for _, verdict in judged]
    groups["Faithful human rewrites"] = [verdicts(*p) for p in faithful_references(data, "test")]
    rows: list[list[str | float]] = [
        [name, str(len(found)), *map(mean, zip(*found, strict=True))]
        for name, found in groups.items()
        if found
    ]
    return Report("Meaning checks", ["Kind", "Pairs", "Stopped by rules", "Stopped in all"], rows)
