"""From a sentence to its faithful rewrite nearest a grade, or to the reason that there is none."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from ml.candidates.masked_lm import MaskedLanguageModel
from ml.glossary import Glossary
from ml.grades import check_grade
from ml.neural.prepare import prepare_adapted
from ml.resources import Resources
from ml.results import Alternative, GradedSentence, SentenceRewrite
from ml.rewriting.controls import Controls
from ml.rewriting.entailment import Entailment
from ml.rewriting.estimator import Estimator
from ml.rewriting.house_terms import breaks_glossary, ruled_terms
from ml.rewriting.masking import Masked
from ml.rewriting.meaning.checks import Checks
from ml.rewriting.meaning.reading import Fault
from ml.rewriting.meaning.rules import Rules
from ml.rewriting.prose import prose_of, readable
from ml.rewriting.pruning import Pruner
from ml.rewriting.recasting import Recaster
from ml.rewriting.simplifier import Simplifier
from ml.rewriting.vocabulary import Vocabulary
from ml.rewriting.word_level import WordLevel
from ml.text.language import is_foreign, without_names
from ml.text.spans import Span
from ml.text.tokens import token_texts

# For each draft: the share of the way down to the grade that it aims at, and its boldness.
_AIMS = ((1.0, 1.0), (1.3, 1.3), (1.0, 0.5), (0.4, 0.5))
_MOST_VERSIONS = 4
_LONGEST_SENTENCE = 2_000  # characters, with its links
_TOO_LONG = "The sentence is too long to rewrite safely. Split it, and try again."
_NOT_SURE = "No simpler wording was sure to keep the meaning."
_NO_EASIER = "No draft was easier than the sentence."


class _NoRewrite(Exception):
    """Its text is the reason that the writer is given."""


class Rewriter:
    def __init__(self, resources: Resources, masked_lm: MaskedLanguageModel, cache: Path) -> None:
        def folder(name: str) -> Path:
            return prepare_adapted(name, cache, resources.folder)

        self.estimator = Estimator(folder("estimator"), WordLevel(resources))
        self.simplifier = Simplifier(folder("simplifier"))
        self.recaster = Recaster(self.simplifier)
        self.checks = Checks(Rules(resources), Entailment(folder("entailment")))
        self.pruner = Pruner(resources, masked_lm)
        self.vocabulary = Vocabulary(self.checks.rules.kinship, resources.plain_language)

    def sentences(self, text: str, *, markdown: bool) -> list[Span]:
        return prose_of(text, markdown).sentences()

    def _grade(self, sentence: str, markdown: bool) -> float:
        read = readable(sentence[:_LONGEST_SENTENCE], markdown=markdown)
        return round(self.estimator.grades([read])[0], 1)

    def grade(self, text: str, spans: Iterable[Span], *, markdown: bool) -> list[GradedSentence]:
        return [GradedSentence(*span, self._grade(span.of(text), markdown)) for span in spans]

    def rewrite(
        self,
        text: str,
        span: Span,
        *,
        grade: int,
        glossary: Glossary,
        markdown: bool = False,
        keep: Sequence[Span] = (),
    ) -> SentenceRewrite:
        """`keep` holds spans of the text that must come back as they are."""
        check_grade(grade)
        source = span.of(text)
        before = self._grade(source, markdown)
        if before <= grade:
            return SentenceRewrite(*span, source, source, before, before, "unchanged", None, [])
        try:
            masked = _masked(text, span, glossary, markdown, keep)
            best, *others = self._versions(masked, before, grade, glossary, markdown)
        except _NoRewrite as why:
            return SentenceRewrite(*span, source, source, before, before, "withheld", str(why), [])
        return SentenceRewrite(
            *span, source, best.text, before, best.grade, "rewritten", None, others
        )

    def _wordings(
        self, source: str, before: float, grade: int, allows: Callable[[str], bool]
    ) -> list[str]:
        """The source tightened, with simpler words, and split. `allows` judges each step."""
        tightened = self.recaster.tightened(source)
        base = tightened if allows(tightened) else source
        aims = [
            Controls.towards(before, before - share * (before - grade), boldness)
            for share, boldness in _AIMS
        ]
        drafts = self.simplifier.drafts(base, aims, self.vocabulary.of(base))
        whole = [*self.pruner.prune(base, drafts, allows), base]
        return [text for text in (*self.recaster.splits(whole), *whole) if text != source]

    def _versions(
        self, masked: Masked, before: float, grade: int, glossary: Glossary, markdown: bool
    ) -> list[Alternative]:
        """Those that pass every check and are easier, nearest the grade first."""
        if not self.simplifier.fits(masked.text):
            raise _NoRewrite(_TOO_LONG)
        source, faults = masked.text, []

        def passes(check: Callable[[str, str], Fault | None], draft: str) -> bool:
            if masked.restore(draft) is None:
                faults.append("lost or moved a link, a quotation or a protected term")
            elif breaks_glossary(source, draft, glossary):
                faults.append("used a word that the glossary rules out")
            elif fault := check(source, draft):
                faults.append(fault.reason)
            else:
                return True
            return False

        wordings = self._wordings(source, before, grade, partial(passes, self.checks.rules.fault))
        restored = [masked.restore(text) for text in wordings if passes(self.checks.fault, text)]
        # With no change of the model's, the glossary's own replacements may still help.
        texts = filter(None, dict.fromkeys(restored or [masked.restore(source)]))
        graded = (Alternative(text, self._grade(text, markdown)) for text in texts)
        if easier := [version for version in graded if version.grade < before]:
            return sorted(easier, key=lambda version: abs(version.grade - grade))[:_MOST_VERSIONS]
        if faults and not restored:
            raise _NoRewrite(f"The best draft {faults[-1]}.")
        raise _NoRewrite(_NO_EASIER if restored else _NOT_SURE)


def _masked(
    text: str, span: Span, glossary: Glossary, markdown: bool, keep: Sequence[Span]
) -> Masked:
    def within(spans: Iterable[Span]) -> list[Span]:
        touching = (s for s in spans if s.start < span.end and span.start < s.end)
        return [Span(max(s.start - span.start, 0), s.end - span.start) for s in touching]

    source = span.of(text)
    if len(source) > _LONGEST_SENTENCE:
        raise _NoRewrite(_TOO_LONG)
    # A quotation that lies inside the sentence is hidden. One that runs past it cannot be.
    quotations = prose_of(text, markdown).quotations
    if any(q.start <= span.start and span.end <= q.end for q in quotations):
        raise _NoRewrite("The sentence is quoted, so its words must stay as they are.")
    crossing = (q for q in quotations if q.start < span.start or span.end < q.end)
    masked = Masked.of(
        source,
        markdown=markdown,
        keep=within([*keep, *crossing]),
        terms=ruled_terms(source, glossary),
    )
    if is_foreign(without_names([word for word in token_texts(masked.text) if word.isalpha()])):
        raise _NoRewrite("The sentence does not look like English.")
    return masked
