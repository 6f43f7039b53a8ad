"""The simplifier: cross-entropy on graded pairs, then REINFORCE."""

import hashlib
import random
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import torch

from ml.datasets.pairs import Pair, read_public, read_written
from ml.grades import LOWEST_GRADE
from ml.rewriting.controls import NO_TOKEN, SUPERVISED, Controls
from ml.rewriting.policy import RANK, Policy, Prompt
from ml.rewriting.reinforce import DRIFT_WEIGHT, SAMPLES, Reinforce
from ml.training import credits
from ml.training.adapters import batches, fit, load_adapter, save_adapter
from ml.training.encoders import Entailer, Regressor
from ml.training.job import SEED, Card, Job
from ml.training.rule_pool import rule_pool

_EPOCHS, _BATCH, _RATE = 8, 128, 1.5e-3
_RL_STEPS, _RL_PROMPTS, _RL_RATE = 120, 96, 2e-4
_SUPERVISED_WEIGHT = 0.1  # of cross-entropy during RL
_LONGEST_WORDS, _LONGEST_RL_WORDS = 70, 45
_LEAST_ENTAILMENT, _LEAST_GAP, _WIDEST_GAP = 0.5, 0.1, 4.5
_Example = tuple[Prompt, str]
_KeepsFacts = Callable[[Sequence[tuple[str, str]]], list[bool]]


class _Judges:
    def __init__(self, job: Job, keeps_facts: _KeepsFacts) -> None:
        self.estimator, self.entailer, self.keeps_facts = Regressor(job), Entailer(job), keeps_facts
        load_adapter(self.estimator, job.models / "estimator.safetensors")
        load_adapter(self.entailer, job.models / "entailment.safetensors")

    def faithful(self, pairs: Sequence[Pair]) -> list[Pair]:
        texts = [pair[:2] for pair in pairs]
        verdicts = zip(pairs, self.keeps_facts(texts), self.entailer.both_ways(texts), strict=True)
        return [pair for pair, kept, score in verdicts if kept and score >= _LEAST_ENTAILMENT]


def _graded_pairs(job: Job, judges: _Judges) -> list[tuple[str, str, float, float]]:
    """Pairs that keep their facts and get easier, with the grade of each side."""
    own = read_written()
    own += [Pair(a.target, b.target) for a, b in zip(own[::2], own[1::2], strict=True)][::2]
    short = (
        pair
        for pair in (*own, *read_public(job.data), *job.pairs)
        if max(len(text.split()) for text in pair[:2]) <= _LONGEST_WORDS
    )
    pairs = judges.faithful(list(short))
    before, after = (judges.estimator.grades([pair[n] for pair in pairs]) for n in (0, 1))
    graded = [
        (pair.source, pair.target, *(pair.grades or estimated))
        for pair, estimated in zip(pairs, zip(before, after, strict=True), strict=True)
    ]
    return [row for row in graded if row[2] - row[3] >= _LEAST_GAP]


def _cross_entropy(policy: Policy, batch: Sequence[_Example]) -> torch.Tensor:
    """Equation 2."""
    prompts, texts = zip(*batch, strict=True)
    targets = policy.pieces(texts)
    return -policy.log_probs(prompts, targets).sum() / sum(map(len, targets))


def _supervise(job: Job, name: str, examples: list[_Example]) -> Path:
    def build(path: Path) -> None:
        policy = Policy(job.cache, has_token=name != NO_TOKEN).train()
        steps = batches(examples, _BATCH, _EPOCHS, lambda example: len(example[1]))
        fit(job, name, policy, steps, lambda batch: iter([_cross_entropy(policy, batch)]), _RATE)
        save_adapter(policy, path)

    return job.stage(name, build)


def _prompts(sources: Sequence[str], judges: _Judges, count: int) -> list[Prompt]:
    """Sentences with grades to reach, some near and some out of reach."""
    chance = random.Random(SEED)
    usable = [s for s in dict.fromkeys(sources) if 5 <= len(s.split()) <= _LONGEST_RL_WORDS]
    chosen = chance.sample(usable * (count // len(usable) + 1), count)
    return [
        Prompt(
            source,
            Controls.towards(
                grade,
                max(grade - chance.uniform(0.5, _WIDEST_GAP), LOWEST_GRADE),
                chance.choice([0.5, 1, 1, 1.3]),
            ),
        )
        for source, grade in zip(chosen, judges.estimator.grades(chosen), strict=True)
    ]


def _reinforce(job: Job, start: Path, examples: list[_Example], judges: _Judges) -> Policy:
    policy, supervised = Policy(job.cache), Policy(job.cache)
    load_adapter(policy, start)
    load_adapter(supervised, start)
    # Mostly sentences that it has no rewrite of, where it makes the faults that users would meet.
    taught = {prompt.source for prompt, _ in examples}
    untaught = [
        p.source for p in (*read_public(job.data), *read_written()) if p.source not in taught
    ]
    prompts = _prompts(untaught + sorted(taught)[::8], judges, _RL_STEPS * _RL_PROMPTS)
    history: dict[str, list[float]] = defaultdict(list)

    def record(measured: dict[str, float]) -> None:
        for name, value in measured.items():
            history[name].append(value)
        if "error" in measured and len(history["error"]) == 10:
            job.report(", ".join(f"{name} {mean(values):.3f}" for name, values in history.items()))
            history.clear()

    learner = Reinforce(
        policy, supervised, judges.estimator.grades, judges.entailer.both_ways, judges.keeps_facts,
        record,
    )  # fmt: skip

    def losses(asked: list[Prompt]) -> Iterator[torch.Tensor]:
        for loss in learner.losses(asked):
            batch = [examples[n] for n in torch.randint(len(examples), (_BATCH // 4,))]
            yield loss + _SUPERVISED_WEIGHT * _cross_entropy(policy, batch)

    steps = batches(prompts, _RL_PROMPTS, 1, lambda prompt: len(prompt.source))
    fit(job, "simplifier-reinforce", policy, steps, losses, _RL_RATE)
    return policy


def _scores(name: str, policy: Policy, prompts: list[Prompt], judges: _Judges) -> dict[str, float]:
    drafts = policy.rewrite(prompts)
    grades = zip(prompts, judges.estimator.grades(drafts), strict=True)
    pairs = [Pair(prompt.source, draft) for prompt, draft in zip(prompts, drafts, strict=True)]
    return {
        f"grade error, {name}": mean(abs(p.controls.grade - grade) for p, grade in grades),
        f"share that passes the checks, {name}": len(judges.faithful(pairs)) / len(pairs),
    }


def train(job: Job) -> Card:
    # Checkpoints of a run with other pairs or other judges must not be taken up.
    judge_files = (job.models / f"{name}.safetensors" for name in ("estimator", "entailment"))
    inputs = b"".join([repr(list(job.pairs)).encode(), *(p.read_bytes() for p in judge_files)])
    job = replace(job, run=hashlib.sha256(inputs).hexdigest()[:12])
    with rule_pool(job.models) as keeps_facts:
        judges = _Judges(job, keeps_facts)
        graded = job.json_stage("graded-pairs.json", lambda: _graded_pairs(job, judges))
        examples = [(Prompt(row[0], Controls.of_pair(*row)), row[1]) for row in graded]
        (baselines := job.models / "baselines").mkdir(exist_ok=True)
        for name in (NO_TOKEN, SUPERVISED):
            shutil.copyfile(_supervise(job, name, examples), baselines / name)
        start = baselines / SUPERVISED
        policy = _reinforce(job, start, examples, judges)
        save_adapter(policy, job.models / "simplifier.safetensors")
        held_out = [pair.source for pair in read_written(held_out=True)]
        prompts = _prompts(held_out, judges, len(held_out))
        scores = _scores("with RL", policy, prompts, judges)
        load_adapter(policy, start)
        scores |= _scores("before RL", policy, prompts, judges)
    data = [credits.BART, credits.OWN_PAIRS, credits.ONESTOP, credits.SIMPA, credits.PLABA]
    own = [f"{len(job.pairs)} pairs from --pairs"] if job.pairs else []
    return Card(
        "Rewrites a sentence to a grade: a LoRA adapter and a grade token for BART, trained with "
        "cross-entropy and then REINFORCE. Scores are on the project's held-out sentences.",
        [*data, credits.WIKISPLIT, *own],
        {
            "pairs": len(examples), "rank": RANK, "epochs": _EPOCHS, "learning rate": _RATE,
            "RL prompts": _RL_STEPS * _RL_PROMPTS, "samples of each": SAMPLES,
            "RL learning rate": _RL_RATE, "drift weight": DRIFT_WEIGHT,
        },
        scores,
    )  # fmt: skip
