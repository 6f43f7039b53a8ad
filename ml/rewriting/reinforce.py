"""REINFORCE on the simplifier's own samples (Yanamoto et al. 2022, section 3.2.2).

Beyond the paper: a reward for meaning, the mean of a prompt's samples as the baseline, and a
penalty for drifting from the supervised model, which keeps it fluent and off the estimator's
blind spots.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import torch

from ml.rewriting.policy import Policy, Prompt
from ml.rewriting.rewards import Values, grade_reward, meaning_reward

DRIFT_WEIGHT = 0.03
_TEMPERATURE = 0.8  # drafts are greedy, so the choices worth learning lie near the likeliest
_Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Reinforce:
    policy: Policy
    supervised: Policy  # frozen
    grades: Callable[[Sequence[str]], list[float]]
    entailment: Callable[[_Pairs], list[float]]
    keeps_facts: Callable[[_Pairs], list[bool]]
    record: Callable[[dict[str, float]], None]
    samples: int  # of each prompt
    per_update: int  # prompts

    def _rewards(self, prompts: Sequence[Prompt], drafts: list[str]) -> Values:
        def by_prompt(values: Sequence[float]) -> Values:
            return np.array(values, dtype=float).reshape(-1, self.samples)

        pairs = [(prompt.source, draft) for prompt, draft in zip(prompts, drafts, strict=True)]
        targets, gaps = (by_prompt([p.controls[n] for p in prompts]) for n in (0, 1))
        grades = by_prompt(self.grades(drafts))
        kept = by_prompt(self.keeps_facts(pairs))
        passing = list(dict.fromkeys(compress(pairs, kept.flat)))  # the rest earn nothing anyway
        entailed = dict(zip(passing, self.entailment(passing), strict=True))
        entailment = by_prompt([entailed.get(pair, 0) for pair in pairs])
        measured = {"error": abs(grades - targets), "entailment": entailment, "rules": kept}
        self.record({name: float(values.mean()) for name, values in measured.items()})
        meaning = meaning_reward(entailment, kept, targets + gaps - grades)
        return grade_reward(grades, targets) + meaning

    def losses(self, asked: Sequence[Prompt]) -> Iterator[torch.Tensor]:
        """Sample once for all the prompts, then give equation 4 for a few of them at a time."""
        prompts = [prompt for prompt in asked for _ in range(self.samples)]
        samples = self.policy.generate(prompts, do_sample=True, top_k=20, temperature=_TEMPERATURE)
        rewards = self._rewards(prompts, [self.policy.text(sample) for sample in samples])
        for first in range(0, len(asked), self.per_update):
            rows = slice(first * self.samples, (first + self.per_update) * self.samples)
            log_probs = self.policy.log_probs(prompts[rows], samples[rows]).sum(1)  # (rows,)
            with torch.no_grad():
                drift = log_probs - self.supervised.log_probs(prompts[rows], samples[rows]).sum(1)
            earned = drift.new_tensor(rewards.ravel()[rows]) - DRIFT_WEIGHT * drift
            earned = earned.view(-1, self.samples)
            advantages = (earned - earned.mean(1, keepdim=True)).flatten()
            lengths = drift.new_tensor([len(sample) for sample in samples[rows]])
            self.record({"drift": drift.mean().item()})
            yield -(advantages * log_probs / lengths).mean()
