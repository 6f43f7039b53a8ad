"""The engine as one writer meets it: with their glossary, their habits and the live ranker."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from app.accounts.tables import User
from app.glossary.entries import glossary_for
from app.learning import rankers
from app.learning.preferences import preferences_of
from app.services import Services
from app.writing.scheduler import ModelScheduler, Priority
from ml.candidates.pool import GLOSSARY, is_curated
from ml.glossary import Glossary, Ruling
from ml.ranking.adaptation import Adaptation, Preference, no_preferences
from ml.results import Analysis, Suggestion, Suggestions
from ml.text.inflection import lemmatize
from ml.text.tokens import canonical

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

    def analyze(
        self, text: str, grade: int, *, markdown: bool = False, protect_quotes: bool = True
    ) -> Analysis:
        return self.models.call(
            Priority.ANALYZE,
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
        ruling = self.glossary.ruling(text, start, end)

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

        adaptation = Adaptation(self.live.ranker, preferences, self.glossary.is_banned)
        found = self.models.call(
            priority, lambda engine: engine.suggester.suggest(text, start, end, grade, adaptation)
        )
        if ruling.stays:
            return replace(found, candidates=[]), ruling
        if ruling.explanation:
            return replace(found, candidates=list(filter(_is_sure, found.candidates))), ruling
        return found, ruling


def _is_sure(suggestion: Suggestion) -> bool:
    """A term of art takes only wording that was chosen for it, or that both dictionaries give."""
    sources = set(suggestion.sources)
    return any(map(is_curated, sources)) or {"wordnet", "ppdb"} <= sources
