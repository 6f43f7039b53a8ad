"""What a draft earns in reinforcement learning."""

import numpy as np
from numpy.typing import NDArray

from ml.rewriting.meaning.checks import LEAST_ENTAILMENT

Values = NDArray[np.float64]
LOWEST_REWARD, HIGHEST_REWARD = -0.5, 0.5
MEANING_WEIGHT = 0.7
_LEAST_SPREAD = 1.0  # of squared errors, so that a tenth of a grade cannot earn the whole range
_LEAST_PROGRESS = 0.25  # grades


def grade_reward(grades: Values, targets: Values) -> Values:
    """Yanamoto et al. 2022, equation 3. Each row holds the samples of one prompt."""
    errors = (targets - grades) ** 2
    lowest = errors.min(axis=1, keepdims=True)
    highest = np.maximum(errors.max(axis=1, keepdims=True), lowest + _LEAST_SPREAD)
    slope = (HIGHEST_REWARD - LOWEST_REWARD) / (lowest - highest)
    return np.asarray(slope * (errors - highest) + LOWEST_REWARD)


def meaning_reward(entailment: Values, keeps_facts: Values, progress: Values) -> Values:
    """Entailment both ways, for drafts that pass the rules. A mere copy earns half."""
    effort = np.where(progress >= _LEAST_PROGRESS, 1.0, 0.5)
    # The entailment model is doubtful even of right drafts, so what pays is clearing the check.
    entailed = entailment / (entailment + LEAST_ENTAILMENT)
    return np.asarray(MEANING_WEIGHT * entailed * keeps_facts * effort)
