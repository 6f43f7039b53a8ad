"""eval and bench."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from app.cli.models import DataFolder
from app.settings import Settings
from ml.evaluation.report import Report

if TYPE_CHECKING:
    from ml import Engine

cli = typer.Typer()
_EVERY_ITEM = 5_000


class Evaluation(StrEnum):
    EDITOR = "editor"
    SUGGEST = "suggest"
    SOURCES = "sources"
    COMPLEXITY = "complexity"
    REPLAY = "replay"
    PERSONAL = "personal"
    GRADE = "grade"
    REWRITE = "rewrite"
    MEANING = "meaning"
    DOCUMENTS = "documents"


_OF_REWRITING = (Evaluation.GRADE, Evaluation.REWRITE, Evaluation.MEANING, Evaluation.DOCUMENTS)


class Benchmark(StrEnum):
    EDITOR = "editor"
    RETRAIN = "retrain"
    REWRITE = "rewrite"
    DOCUMENTS = "documents"
    LOAD = "load"
    MEMORY = "memory"
    START = "start"


def _print(report: Report) -> None:
    table = Table(
        *report.columns, title=report.title, title_justify="left", min_width=len(report.title)
    )
    for row in report.rows:
        table.add_row(*(c if isinstance(c, str) else f"{c:.{report.places}f}" for c in row))
    Console().print(table)


def _bare_engine(settings: Settings) -> "Engine":
    """The models alone, without a user's PPDB files or anything learned."""
    from ml import Engine

    return Engine(cache_dir=settings.cache_dir, models=settings.models_dir, cache_size=_EVERY_ITEM)


def _evaluations(which: Evaluation, data: Path, seeds: int, plot: Path | None) -> Iterator[Report]:
    from app.benchmarks import personal, replay, suggestions
    from app.web.charts import LineChart
    from ml.datasets.substitution import read_benchls, read_lexmturk, read_tsar
    from ml.evaluation import complexity, sources

    engine, log = _bare_engine(Settings()), Console(stderr=True).log
    if which in (Evaluation.EDITOR, Evaluation.COMPLEXITY):
        yield complexity.evaluate_complexity(engine, data)
    if which in (Evaluation.EDITOR, Evaluation.SUGGEST):
        yield suggestions.evaluate_suggestions(engine, read_tsar(data, "test"))
    if which in (Evaluation.EDITOR, Evaluation.SOURCES):
        yield sources.evaluate_sources(engine, read_tsar(data, "test"))
        yield sources.evaluate_wordy_coverage(engine, data)
    if which is Evaluation.PERSONAL:
        yield personal.evaluate_personal(engine, read_lexmturk(data) + read_benchls(data))
    if which is Evaluation.REPLAY:
        tsar = read_tsar(data, "test")
        curve = replay.replay_from_empty(engine, read_lexmturk(data) + tsar, seeds, log)
        if plot:
            series = {curve.columns[n]: [float(row[n]) for row in curve.rows] for n in (1, 3)}
            chart = LineChart([str(row[0]) for row in curve.rows], series, "Round", "NDCG@10")
            plot.write_text(chart.svg(), "utf-8")
        yield curve
        yield replay.replay_from_shipped(engine, tsar, seeds, log)


def _rewriting_evaluations(which: Evaluation, data: Path, listing: Path | None) -> Iterator[Report]:
    from app.benchmarks.rewritten_documents import evaluate_documents, open_documents
    from ml.evaluation import meaning, rewriting

    settings = Settings()
    engine = _bare_engine(settings)
    if which is Evaluation.GRADE:
        yield rewriting.evaluate_estimator(engine.rewriter, data)
    if which is Evaluation.REWRITE:
        yield rewriting.evaluate_reference_outputs(data)
        folders = data, settings.models_dir, settings.cache_dir
        yield from rewriting.AssetEvaluation(engine.rewriter, *folders).reports()
    if which is Evaluation.MEANING:
        texts = [file.text for file in open_documents(data, settings).values()]
        yield meaning.evaluate_checks(engine.rewriter, data, texts)
    if which is Evaluation.DOCUMENTS:
        yield evaluate_documents(engine, open_documents(data, settings), listing)


@cli.command("eval")
def evaluate(
    data: DataFolder,
    which: Annotated[Evaluation, typer.Argument()] = Evaluation.EDITOR,
    seeds: Annotated[int, typer.Option(min=1, help="For the replay.")] = 5,
    plot: Annotated[Path | None, typer.Option(help="Save the replay's curve as SVG.")] = None,
    listing: Annotated[Path | None, typer.Option(help="Save the documents' rewrites.")] = None,
) -> None:
    """Measure quality on public data. `editor` runs complexity, suggest and sources."""
    for report in (
        _rewriting_evaluations(which, data, listing)
        if which in _OF_REWRITING
        else _evaluations(which, data, seeds, plot)
    ):
        _print(report)


@cli.command()
def bench(
    which: Annotated[Benchmark, typer.Argument()] = Benchmark.EDITOR,
    text: Annotated[
        Path | None, typer.Option(help="Prose to time. Default: the project's own.")
    ] = None,
    writers: Annotated[
        list[int] | None, typer.Option(min=1, help="For load. Repeat it. Default: 25, 50, 75, 100.")
    ] = None,
    seconds: Annotated[int, typer.Option(min=5, help="For load, with each crowd.")] = 60,
    requests: Annotated[int, typer.Option(min=1, help="For memory.")] = 10_000,
) -> None:
    """Measure speed. Run it on an idle machine."""
    from app.benchmarks.load import measure_load
    from app.benchmarks.memory import measure_memory, measure_start
    from app.benchmarks.retraining import measure_retraining
    from app.textfiles import decode
    from ml.datasets.substitution import read_own_items
    from ml.evaluation.rewrite_speed import measure_rewriting
    from ml.evaluation.speed import measure_speed

    in_other_processes: dict[Benchmark, Callable[[], Report]] = {
        Benchmark.RETRAIN: measure_retraining,
        Benchmark.LOAD: lambda: measure_load(writers or (25, 50, 75, 100), seconds),
        Benchmark.MEMORY: lambda: measure_memory(requests),
        Benchmark.START: measure_start,
    }
    if measure := in_other_processes.get(which):
        _print(measure())
        return
    settings = Settings()
    prose = decode(text.read_bytes()).text if text else " ".join(i.text for i in read_own_items())
    engine = _bare_engine(settings)
    if which is Benchmark.DOCUMENTS:
        from app.benchmarks.documents import measure_documents

        _print(measure_documents(engine, prose))
    if which is Benchmark.EDITOR:
        _print(measure_speed(engine, prose, settings.cache_dir))
    if which in (Benchmark.EDITOR, Benchmark.REWRITE):
        _print(measure_rewriting(engine.rewriter, prose, settings.models_dir, settings.cache_dir))
