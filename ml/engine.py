"""The one Python interface that Plainer offers."""

import os
import threading
from pathlib import Path
from typing import Literal

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.complexity.highlighter import Highlighter
from ml.complexity.model import ComplexityModel
from ml.errors import InvalidInput
from ml.glossary import Glossary
from ml.grades import DEFAULT_GRADE, check_grade
from ml.neural.prepare import prepare_masked_lm
from ml.neural.roberta import Roberta
from ml.paths import BUNDLED, default_cache_dir
from ml.ranking.adaptation import Adaptation
from ml.ranking.suggester import Suggester
from ml.resources import Resources
from ml.results import Analysis, Complexity, Grades, Rewrite, Suggestion
from ml.rewriting.rewriter import Rewriter
from ml.text.language import other_languages
from ml.text.slot import Slot

StrPath = str | os.PathLike[str]
Format = Literal["text", "markdown"]


def _is_markdown(format: Format) -> bool:
    if format not in ("text", "markdown"):
        raise InvalidInput(f"Format {format!r} is not supported. Use 'text' or 'markdown'.")
    return format == "markdown"


class Engine:
    """Finds hard words, suggests simpler ones and rewrites. Share one: it is thread-safe.

    The first engine on a machine downloads a base model into `cache_dir`, and the first `grade` or
    `rewrite` two more. `models` is a folder that `plainer train --out` wrote, and `ppdb_table` the
    file that `plainer resources` wrote.
    `cache_size` is how many spans' candidates are kept for a repeated question.
    """

    def __init__(
        self,
        *,
        cache_dir: StrPath | None = None,
        models: StrPath | None = None,
        ppdb_table: StrPath | None = None,
        cache_size: int = 256,
    ) -> None:
        self._cache = Path(cache_dir or default_cache_dir())
        self._masked_lm = MaskedLanguageModel(Roberta(prepare_masked_lm(self._cache)))
        resources = Resources(Path(models or BUNDLED), Path(ppdb_table) if ppdb_table else None)
        resources.load_all()
        other_languages()
        self._complexity = ComplexityModel(resources)
        # Internal: the service reaches these to apply glossaries and what it has learned.
        self.highlighter = Highlighter(resources, self._complexity)
        self.suggester = Suggester(resources, self._masked_lm, cache_size)
        self._resources, self._loading = resources, threading.Lock()
        self._rewriter: Rewriter | None = None

    @property
    def rewriter(self) -> Rewriter:
        """Internal. Loaded on first use, so that work on words alone needs none of its models."""
        with self._loading:
            if not self._rewriter:
                self._rewriter = Rewriter(self._resources, self._masked_lm, self._cache)
            return self._rewriter

    def analyze(
        self,
        text: str,
        *,
        grade: int = DEFAULT_GRADE,
        format: Format = "text",
        protect_quotes: bool = True,
    ) -> Analysis:
        """The hard words and phrases for readers of a grade, with sentences and readability."""
        check_grade(grade)
        return self.highlighter.analyze(
            text, grade=grade, markdown=_is_markdown(format), protect_quotes=protect_quotes
        )

    def complexity(self, text: str, start: int, end: int) -> Complexity:
        """How hard `text[start:end]` is, whether or not `analyze` would protect it."""
        return self._complexity.judge(Slot.find(text, start, end))

    def suggest(
        self, text: str, start: int, end: int, *, grade: int = DEFAULT_GRADE
    ) -> list[Suggestion]:
        """Up to ten replacements for `text[start:end]`, best first. There may be none."""
        return self.suggester.suggest(text, start, end, grade, Adaptation()).candidates

    def grade(self, text: str, *, format: Format = "text") -> Grades:
        """The estimated school grade of the text and of each sentence."""
        markdown = _is_markdown(format)
        spans = self.rewriter.sentences(text, markdown=markdown)
        return Grades.of(text, self.rewriter.grade(text, spans, markdown=markdown))

    def rewrite(self, text: str, *, grade: int = DEFAULT_GRADE, format: Format = "text") -> Rewrite:
        """Each sentence above the grade is rewritten, or withheld if no draft keeps its facts."""
        check_grade(grade)
        markdown = _is_markdown(format)
        rewritten = [
            self.rewriter.rewrite(text, span, grade=grade, glossary=Glossary(), markdown=markdown)
            for span in self.rewriter.sentences(text, markdown=markdown)
        ]
        return Rewrite.of(text, rewritten)
