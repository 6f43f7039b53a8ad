"""Tables 2 and 3 of Yanamoto et al. 2022 on ASSET, and the same measures as served."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import correlation, mean
from typing import NamedTuple

from ml.datasets.difficulty import read_cefr_sp
from ml.datasets.pairs import read_asset
from ml.errors import ModelUnavailable
from ml.evaluation.report import Report
from ml.evaluation.sari import corpus_sari
from ml.glossary import Glossary
from ml.neural.prepare import prepare
from ml.rewriting.controls import NEUTRAL, NO_TOKEN, SUPERVISED, Controls
from ml.rewriting.grading import plain
from ml.rewriting.rewriter import Rewriter
from ml.rewriting.simplifier import Simplifier
from ml.text import readability
from ml.text.sentences import split_sentences
from ml.text.spans import Span
from ml.text.tokens import token_texts

_GRADES = (3, 6, 9)
_VALIDATION_SENTENCES = 100
_LEAST_GAP = 0.5
_RL, _SERVED = "Grade token, RL", "As served"
_Item = tuple[str, list[str]]


class _Ask(NamedTuple):
    source: str
    grade: int


_System = Callable[[Sequence[_Ask]], list[str]]


def flesch_kincaid(texts: Sequence[str]) -> float:
    sentences = (span.of(text).lower() for text in texts for span in split_sentences(text))
    words = [[word for word in token_texts(s) if word[0].isalnum()] for s in sentences]
    return readability.measure(words).flesch_kincaid or 0.0


def evaluate_estimator(rewriter: Rewriter, data: Path) -> Report:
    sentences, levels = zip(*read_cefr_sp(data, "test"), strict=True)
    measures = {
        "Estimator": [rewriter.estimator.level(plain(sentence)) for sentence in sentences],
        "Flesch-Kincaid": [flesch_kincaid([sentence]) for sentence in sentences],
    }
    rows: list[list[str | float]] = [[n, correlation(v, levels)] for n, v in measures.items()]
    return Report(f"CEFR-SP Wiki-Auto test, {len(levels)} sentences", ["Measure", "Pearson"], rows)


def evaluate_reference_outputs(data: Path) -> Report:
    sources, references = zip(*read_asset(data, "test"), strict=True)
    paths = sorted((data / "reference-outputs/asset-test").glob("*.txt"))
    outputs = {path.stem: path.read_text("utf-8").splitlines() for path in paths}
    rows: list[list[str | float]] = [
        [name, *corpus_sari(sources, texts, references)]
        for name, texts in {"unchanged": list(sources), **outputs}.items()
    ]
    return Report(
        "Published outputs, ASSET test", ["System", "SARI", "add", "keep", "del"], rows, 2
    )


class AssetEvaluation:
    def __init__(self, rewriter: Rewriter, data: Path, models: Path, cache_dir: Path) -> None:
        def baseline(name: str) -> Simplifier:
            if not (path := models / "baselines" / name).exists():
                raise ModelUnavailable(f"{path} is missing. Use a checkout, or train it first.")
            return Simplifier(prepare("simplifier", cache_dir, path))

        self._rewriter, self._data, self._items = rewriter, data, read_asset(data, "test")
        self._serve = cache(self._serve_once)
        self._systems: dict[str, _System] = {
            "No grade token": self._alone(baseline(NO_TOKEN), has_token=False),
            "Grade token": self._alone(baseline(SUPERVISED)),
            _RL: self._alone(rewriter.simplifier),
            _SERVED: lambda asks: [self._serve(ask) for ask in asks],
        }

    def _grade(self, text: str) -> float:
        return round(self._rewriter.estimator.grades([text])[0], 1)

    def _serve_once(self, ask: _Ask) -> str:
        whole = Span(0, len(ask.source))
        return self._rewriter.rewrite(ask.source, whole, grade=ask.grade, glossary=Glossary()).text

    def _alone(self, model: Simplifier, *, has_token: bool = True) -> _System:
        """One greedy draft, with no checks."""
        done: dict[tuple[str, Controls], str] = {}

        def system(asks: Sequence[_Ask]) -> list[str]:
            prompts = [
                (plain(s), Controls.towards(self._grade(s), g) if has_token else NEUTRAL)
                for s, g in asks
            ]
            new = [prompt for prompt in prompts if prompt not in done]
            done.update(zip(new, model.generate(new), strict=True))
            return [done[prompt] for prompt in prompts]

        return system

    def _at(self, name: str, items: list[_Item], grade: int) -> tuple[list[str], list[float]]:
        sources, references = zip(*items, strict=True)
        outputs = self._systems[name]([_Ask(source, grade) for source in sources])
        return outputs, list(corpus_sari(sources, outputs, references))

    def _errors(self, asks: Sequence[_Ask], outputs: Sequence[str]) -> list[float]:
        return [abs(self._grade(text) - a.grade) for a, text in zip(asks, outputs, strict=True)]

    def _meaning(self, sources: Sequence[str], outputs: Sequence[str]) -> float:
        """The percentage that pass every check."""
        pairs = zip(map(plain, sources), map(plain, outputs), strict=True)
        return 100 * mean(a == b or not self._rewriter.checks.fault(a, b) for a, b in pairs)

    def _table_2(self) -> Report:
        valid = read_asset(self._data, "valid")[:_VALIDATION_SENTENCES]
        best = max(_GRADES, key=lambda grade: self._at(_RL, valid, grade)[1][0])
        title = f"Table 2: ASSET test at grade {best}, the best on validation"
        report = Report(title, ["Model", "SARI", "add", "keep", "del", "Meaning, %"], places=2)
        for name in self._systems:
            outputs, scores = self._at(name, self._items, best)
            meaning = "" if name == _SERVED else self._meaning([s for s, _ in self._items], outputs)
            report.rows.append([name, *scores, meaning])
        return report

    def _table_3(self) -> Report:
        """As in the paper, each sentence's target is the grade of a person's rewrite of it."""
        asks, human = [], []
        for source, references in self._items:
            easier = (
                r for r in references if round(self._grade(r)) <= self._grade(source) - _LEAST_GAP
            )
            if reference := next(easier, None):
                asks.append(_Ask(source, round(self._grade(reference))))
                human.append(reference)
        outputs = {name: system(asks) for name, system in self._systems.items()}
        outputs["References"] = human
        title = "Table 3: mean estimated grade (mean absolute error) for each target"
        report = Report(title, ["Target", "Sentences", *outputs], places=1)
        groups = {
            str(grade): [n for n, ask in enumerate(asks) if ask.grade == grade]
            for grade in sorted({ask.grade for ask in asks}, reverse=True)
        }
        groups["All"] = list(range(len(asks)))
        groups["Rewritten"] = [n for n, a in enumerate(asks) if outputs[_SERVED][n] != a.source]
        for label, chosen in groups.items():
            cells = []
            for texts in ([texts[n] for n in chosen] for texts in outputs.values()):
                error = mean(self._errors([asks[n] for n in chosen], texts))
                cells.append(f"{mean(map(self._grade, texts)):.2f} ({error:.2f})")
            report.rows.append([label, str(len(chosen)), *cells])
        return report

    def _by_grade(self) -> Report:
        columns = ["Model", "Grade", "SARI", "Flesch-Kincaid", "Above it", "Changed"]
        columns += ["Error, changed", "Error, all above"]
        report = Report("ASSET test at fixed grades", columns, places=2)
        for name in (_RL, _SERVED):
            for grade in _GRADES:
                outputs, scores = self._at(name, self._items, grade)
                pairs = zip((source for source, _ in self._items), outputs, strict=True)
                above = [(source, text) for source, text in pairs if self._grade(source) > grade]
                changed = [(source, text) for source, text in above if plain(source) != plain(text)]
                errors = (
                    mean(abs(self._grade(text) - grade) for _, text in group) if group else ""
                    for group in (changed, above)
                )
                counts = str(len(above)), str(len(changed))
                measured = scores[0], flesch_kincaid(outputs)
                report.rows.append([name, str(grade), *measured, *counts, *errors])
        return report

    def reports(self) -> Iterator[Report]:
        for table in (self._table_2, self._table_3, self._by_grade):
            yield table()
