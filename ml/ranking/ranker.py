"""The shipped ranker: LambdaMART orders the list, and a confidence model ends it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from ml.lexicon.vectors import Floats
from ml.ranking.adaptation import Adaptation, Preference
from ml.ranking.features import FEATURE_VERSION
from ml.ranking.shortlist import Shortlist
from ml.results import Evidence, Suggestion
from ml.trees import Trees

LONGEST_LIST = 10
# Set on the cross-validation folds; `plainer train ranker` prints what they give.
_LEAST_CONFIDENCE, _LEAST_SHARE_OF_BEST = 0.12, 0.25
_COST_PER_GRADE_TOO_HARD = 0.1
_MOST_GRADES_HARDER = 2.0  # than the target, for a word that the readers would not know


def feature_signature(models: Path) -> str:
    """Changes whenever stored features or shipped scores stop being comparable."""
    digest = hashlib.sha256((models / "ranker.txt.gz").read_bytes()).hexdigest()
    return f"{FEATURE_VERSION}-{digest[:8]}"


@dataclass(frozen=True)
class Scored:
    shortlist: Shortlist
    scores: Floats
    confidence: Floats  # the chance that people would give this substitute

    def at_grade(self, grade: int) -> Floats:
        too_hard = np.maximum(self.shortlist.grades - grade, 0)
        return (self.scores - _COST_PER_GRADE_TOO_HARD * too_hard).astype(np.float32)

    def suggestions(self, grade: int) -> list[Suggestion]:
        """Every candidate, unordered and uncut, scored by the shipped ranker."""
        suggestions = []
        for row, score in enumerate(self.at_grade(grade).tolist()):
            c = self.shortlist.candidates[row]
            evidence = Evidence(c.lemma, self.shortlist.features[row], score, c.trigram_score)
            suggestions.append(Suggestion(c.text, score, tuple(c.sources), c.edit, evidence))
        return suggestions

    def offered(self, grade: int) -> list[int]:
        """The rows that are worth showing, best first."""
        shortlist = self.shortlist
        worthy = shortlist.grades <= max(grade, shortlist.target_grade + _MOST_GRADES_HARDER)
        best = self.confidence[worthy].max(initial=0)
        worthy &= self.confidence >= max(_LEAST_CONFIDENCE, _LEAST_SHARE_OF_BEST * best)
        order = np.argsort(-self.at_grade(grade), kind="stable")
        return [int(row) for row in order if worthy[row]][:LONGEST_LIST]


class Ranker:
    def __init__(self, order: Trees, confidence: Trees) -> None:
        self.order = order
        self.confidence = confidence

    @classmethod
    def load(cls, models: Path) -> "Ranker":
        names = ("ranker.txt.gz", "confidence.txt.gz")
        return cls(*(Trees.from_bytes((models / name).read_bytes()) for name in names))

    def score(self, shortlist: Shortlist) -> Scored:
        features = shortlist.features[:, : self.order.width]
        log_odds = self.confidence.predict(features, raw=True)
        # The mean of the two orders the folds better than either does alone.
        scores = (self.order.predict(features) + log_odds) / 2
        return Scored(shortlist, scores, expit(log_odds))


def arrange(
    scored: Scored, grade: int, adaptation: Adaptation, preferences: list[Preference]
) -> list[Suggestion]:
    """The list that a writer sees."""
    shortlist, ranker = scored.shortlist, adaptation.ranker
    candidates, suggestions = shortlist.candidates, scored.suggestions(grade)
    offered = range(len(candidates)) if ranker.from_empty else scored.offered(grade)
    added = {p.source for p in preferences if p.adds}
    extra = [row for row, candidate in enumerate(candidates) if added & candidate.sources.keys()]
    rows = [
        row
        for row in dict.fromkeys([*offered, *extra])
        if not adaptation.is_banned(candidates[row].form)
    ]
    trigram = np.array([candidates[row].trigram_score for row in rows], dtype=np.float32)
    scores = ranker.score(shortlist.features[rows], scored.at_grade(grade)[rows], trigram).tolist()
    best = max(scores, default=0.0)
    arranged = []
    for row, score in zip(rows, scores, strict=True):
        candidate = candidates[row]
        wishes = [
            p
            for p in preferences
            if p.lemma == candidate.lemma and (p.source in candidate.sources or not p.adds)
        ]
        priority = max((wish.priority for wish in wishes), default=0.0)
        sources = tuple(dict.fromkeys([*candidate.sources, *(wish.source for wish in wishes)]))
        arranged.append(suggestions[row].scored(best + priority if priority else score, sources))
    arranged.sort(key=lambda suggestion: -suggestion.score)
    # Added wording keeps its place even when the list is full.
    surplus = [s for s in arranged if added.isdisjoint(s.sources)][
        max(0, LONGEST_LIST - len(extra)) :
    ]
    return [s for s in arranged if s not in surplus][:LONGEST_LIST]
