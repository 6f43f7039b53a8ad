"""How much of real documents comes back rewritten."""

from pathlib import Path
from statistics import mean

from app.documents.check import files_under
from app.documents.files import File, open_file
from app.settings import Settings
from ml import Engine
from ml.evaluation.report import Report
from ml.results import SentenceRewrite

_GRADE = 5


def open_documents(data: Path, settings: Settings) -> dict[str, File]:
    paths = files_under(data / "documents")
    return {path.name: open_file(path.name, path.read_bytes(), settings) for path in paths}


def _row(name: str, sentences: list[SentenceRewrite]) -> list[str | float]:
    above = [sentence for sentence in sentences if sentence.status != "unchanged"]
    rewritten = [sentence for sentence in above if sentence.status == "rewritten"]
    if not rewritten:
        return [name, str(len(above)), 0.0, "", ""]
    grades = mean(s.source_grade for s in rewritten), mean(s.grade for s in rewritten)
    return [name, str(len(above)), len(rewritten) / len(above), *grades]


def evaluate_documents(engine: Engine, files: dict[str, File], listing: Path | None) -> Report:
    """`listing` gets every sentence above the grade with its rewrite or reason, for reading."""
    found = {
        name: engine.rewrite(
            file.text, grade=_GRADE, format="markdown" if file.markdown else "text"
        ).sentences
        for name, file in files.items()
    }
    found["All"] = [sentence for sentences in found.values() for sentence in sentences]
    if listing:
        entries = (
            f"{s.source_grade} {s.source}\n{s.grade} {s.reason or s.text}\n\n"
            for s in found["All"]
            if s.status != "unchanged"
        )
        listing.write_text("".join(entries), "utf-8")
    columns = ["File", "Sentences above", "Rewritten and easier", "Grade before", "Grade after"]
    rows = [_row(name, sentences) for name, sentences in found.items()]
    return Report(f"Documents at grade {_GRADE}", columns, rows, places=2)
