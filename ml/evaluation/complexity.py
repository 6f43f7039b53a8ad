"""CWI 2018: the binary label, and how well the highlights match what readers marked."""

from collections import defaultdict
from itertools import chain
from pathlib import Path

from ml import Engine
from ml.datasets.cwi import GENRES, MarkedSpan, read_cwi
from ml.evaluation.metrics import macro_f1
from ml.evaluation.report import Report
from ml.text.spans import Span, SpanSet


def _highlight_scores(engine: Engine, spans: list[MarkedSpan], protect_quotes: bool) -> list[float]:
    by_text: dict[str, list[MarkedSpan]] = defaultdict(list)
    for span in spans:
        by_text[span.text].append(span)
    right, found = [], []
    for text, marked in by_text.items():
        shown = [
            Span(h.start, h.end)
            for h in engine.analyze(text, protect_quotes=protect_quotes).highlights
        ]
        by_anyone, covered = (
            SpanSet(Span(s.start, s.end) for s in marked if s.share > 0),
            SpanSet(shown),
        )
        right += [by_anyone.overlaps(*highlight) for highlight in shown]
        found += [covered.overlaps(s.start, s.end) for s in marked if s.share >= 0.5]
    return [sum(right) / len(right), sum(found) / len(found)]


def evaluate_complexity(engine: Engine, data: Path, part: str = "Test") -> Report:
    report = Report(
        f"CWI 2018 {part.lower()} sets, highlights at grade 6",
        ["Set", "Macro-F1", "Highlights that a reader marked", "Spans marked by half, highlighted",
         "The same, with quotations checked"],
    )  # fmt: skip
    sets = {genre: read_cwi(data, genre, part) for genre in GENRES}
    labels = {
        s: engine.complexity(s.text, s.start, s.end).complex
        for spans in sets.values()
        for s in spans
    }
    for name, spans in {**sets, "All": list(chain(*sets.values()))}.items():
        f1 = macro_f1([span.share > 0 for span in spans], [labels[span] for span in spans])
        unprotected = _highlight_scores(engine, spans, protect_quotes=False)[1]
        report.rows.append(
            [name, f1, *_highlight_scores(engine, spans, protect_quotes=True), unprotected]
        )
    return report
