"""The engine as one writer meets it: with their glossary, their habits and the live ranker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from app.accounts.tables import User
from app.glossary.entries import glossary_for
from app.learning import rankers
from app.learning.preferences import preferences_of
from app.scheduler import LARGEST_BATCH, ModelScheduler, Priority
from app.services import Services
from ml.candidates.pool import GLOSSARY, is_curated
from ml.glossary import Glossary, Ruling
from ml.ranking.adaptation import Adaptation, Preference, no_preferences
from ml.ranking.suggester import Question
from ml.results import Analysis, Suggestion, Suggestions
from ml.text.inflection import lemmatize
from ml.text.slot import Slot
from ml.text.spans import Span
from ml.text.tokens import canonical

if TYPE_CHECKING:
    from ml import Engine

_GLOSSARY_PRIORITY = 100.0  # a rule outranks any habit


@dataclass(frozen=True)
class Adviser:
    models: ModelScheduler
    glossary: Glossary
    live: rankers.Serving = rankers.SHIPPED
    preferences: Callable[[str, str], list[Preference]] = no_preferences

    @classmethod
    def of(cls, services: Services, user: User) -> "Adviser":
        with services.database.begin() as session:
            glossary = glossary_for(session, user.id)
            live = rankers.serving(session, services.feature_signature)
        return cls(services.models, glossary, live, preferences_of(services.database, user))

    @classmethod
    def for_analysis(cls, services: Services, user: User) -> "Adviser":
        """Highlights depend on the glossary alone, and are asked for at every pause in typing."""
        with services.database.begin() as session:
            return cls(services.models, glossary_for(session, user.id))

    def analyze(
        self, text: str, grade: int, *, markdown: bool = False, protect_quotes: bool = True
    ) -> Analysis:
        return self.models.call(
            Priority.to_read(text, Priority.ANALYZE),
            lambda engine: engine.highlighter.analyze(
                text,
                grade=grade,
                markdown=markdown,
                protect_quotes=protect_quotes,
                glossary=self.glossary,
            ),
        )

    def suggest(
        self, text: str, start: int, end: int, grade: int, priority: Priority
    ) -> tuple[Suggestions, Ruling]:
        return next(self.suggest_each(text, [Span(start, end)], grade, priority))

    def suggest_each(
        self, text: str, spans: Sequence[Span], grade: int, priority: Priority = Priority.BATCH
    ) -> Iterator[tuple[Suggestions, Ruling]]:
        """A batch at a time, as they are taken, so that urgent calls can come between."""
        for first in range(0, len(spans), LARGEST_BATCH):
            batch = spans[first : first + LARGEST_BATCH]
            slots = [Slot.find(text, *span) for span in batch]  # first, as it refuses a bad span
            rulings = [self.glossary.ruling(text, *span) for span in batch]
            questions = [
                Question(slot, grade, self._adaptation(ruling))
                for slot, ruling in zip(slots, rulings, strict=True)
            ]
            answers = self.models.call_batched(priority, _suggest_all, questions)
            for found, ruling in zip(answers, rulings, strict=True):
                yield replace(found, candidates=_allowed(found.candidates, ruling)), ruling

    def _adaptation(self, ruling: Ruling) -> Adaptation:
        def preferences(lemma: str, pos: str) -> list[Preference]:
            # For a term that was entered inflected, the replacement was too.
            wordings = [
                lemmatize(entry.text, pos) if pos and canonical(entry.term) != lemma else entry.text
                for entry in ruling.replacements
            ]
            ruled = [
                Preference(w, GLOSSARY, _GLOSSARY_PRIORITY - n) for n, w in enumerate(wordings)
            ]
            return ruled + self.preferences(lemma, pos)

        return Adaptation(self.live.ranker, preferences, self.glossary.is_banned)


def _suggest_all(engine: "Engine", questions: list[Question]) -> list[Suggestions]:
    return engine.suggester.suggest_all(questions)


def _allowed(candidates: list[Suggestion], ruling: Ruling) -> list[Suggestion]:
    if ruling.stays:
        return []
    return list(filter(_is_sure, candidates)) if ruling.explanation else candidates


def _is_sure(suggestion: Suggestion) -> bool:
    """A term of art takes only wording that was chosen for it, or that both dictionaries give."""
    sources = set(suggestion.sources)
    return any(map(is_curated, sources)) or {"wordnet", "ppdb"} <= sources
