"""The simplifier: cross-entropy without the grade token, with it, on recasting, then REINFORCE."""

import hashlib
import random
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import torch

from ml.datasets.pairs import Pair, read_public, read_written
from ml.grades import LOWEST_GRADE
from ml.rewriting.controls import NEUTRAL, NO_TOKEN, SPLIT, SUPERVISED, TIGHTEN, Controls
from ml.rewriting.policy import RANK, Policy, Prompt
from ml.rewriting.reinforce import DRIFT_WEIGHT, Reinforce
from ml.training import credits
from ml.training.adapters import ON_GPU, batches, fit, load_adapter, save_adapter
from ml.training.int8 import use_int8
from ml.training.job import SEED, Card, Job
from ml.training.rule_pool import rule_pool
from ml.training.simplifier_pairs import Judges, graded_pairs, own_pairs, recast_pairs


class _Size(NamedTuple):
    own_pairs: int  # at most
    no_token_share: float  # of them
    recast_pairs: int  # at most, of each kind
    later_pairs: int  # mixed in with those, so that the grade token is not forgotten
    epochs: int
    batch: int
    rate: float
    rl_steps: int
    rl_prompts: int  # in a step
    rl_rate: float
    held_out: int


_SIZE = (
    _Size(20_000, 1.0, 10_000, 10_000, 4, 128, 1.5e-3, 90, 96, 2e-4, 500)
    if ON_GPU
    else _Size(15_000, 0.3, 10_000, 2_400, 1, 16, 1e-3, 110, 8, 3e-4, 100)
)
_SAMPLES, _PER_UPDATE = (8, 24) if ON_GPU else (6, 4)  # of each prompt, and prompts
_SUPERVISED_WEIGHT = 0.1  # of cross-entropy during RL
_LONGEST_RL_WORDS = 45 if ON_GPU else 26
_WIDEST_GAP = 3.5  # beyond it the only way to the grade is to drop facts
_Example = tuple[Prompt, str]


def _policy(job: Job, adapter: Path | None) -> Policy:
    policy = Policy(job.cache)
    if adapter:
        load_adapter(policy, adapter)
    use_int8(policy)
    return policy


def _cross_entropy(policy: Policy, batch: Sequence[_Example]) -> torch.Tensor:
    """Equation 2."""
    prompts, texts = zip(*batch, strict=True)
    targets = policy.pieces(texts)
    return -policy.log_probs(prompts, targets).sum() / sum(map(len, targets))


def _supervise(job: Job, name: str, examples: list[_Example], start: Path | None) -> Path:
    def build(path: Path) -> None:
        policy = _policy(job, start).train()

        def length(example: _Example) -> int:
            return sum(map(len, policy.pieces([example[0].source, example[1]])))

        steps = batches(examples, _SIZE.batch, _SIZE.epochs, length)
        fit(job, name, policy, steps, lambda b: iter([_cross_entropy(policy, b)]), _SIZE.rate)
        save_adapter(policy, path)

    return job.stage(name, build)


def _graded(job: Job, name: str, pairs: Sequence[Pair], judges: Judges) -> list[_Example]:
    rows = job.json_stage(name, lambda: graded_pairs(job, pairs, judges))
    return [(Prompt(row[0], Controls.of_pair(*row)), row[1]) for row in rows]


def _with_recasts(job: Job, judges: Judges) -> list[_Example]:
    part = slice(_SIZE.own_pairs, _SIZE.own_pairs + _SIZE.later_pairs)
    later = _graded(job, "later-pairs.json", own_pairs(judges.keeps_facts, part), judges)
    return later + [
        (Prompt(pair.source, token), pair.target)
        for kind, token in (("split", SPLIT), ("tightened", TIGHTEN))
        for pair in recast_pairs(judges.keeps_facts, kind, _SIZE.recast_pairs)
    ]


def _prompts(sources: Sequence[str], judges: Judges, count: int) -> list[Prompt]:
    """Sentences with grades to reach."""
    chance = random.Random(SEED)
    usable = [s for s in dict.fromkeys(sources) if 5 <= len(s.split()) <= _LONGEST_RL_WORDS]
    chosen = chance.sample(usable * (count // len(usable) + 1), count)
    return [
        Prompt(
            source,
            Controls.towards(
                grade,
                max(grade - chance.uniform(0.5, _WIDEST_GAP), LOWEST_GRADE),
                chance.choice([0.5, 1, 1, 1, 1, 1.3]),
            ),
        )
        for source, grade in zip(chosen, judges.estimator.grades(chosen), strict=True)
    ]


def _reinforce(job: Job, start: Path, examples: list[_Example], judges: Judges) -> Policy:
    policy = _policy(job, start)
    # Mostly sentences that it has no rewrite of, where it makes the faults that users would meet.
    sources = [pair.source for pair in (*read_public(job.data), *read_written()[::8])]
    prompts = _prompts(sources, judges, _SIZE.rl_steps * _SIZE.rl_prompts)
    history: dict[str, list[float]] = defaultdict(list)

    def record(measured: dict[str, float]) -> None:
        for name, value in measured.items():
            history[name].append(value)
        if "error" in measured and len(history["error"]) == 10:
            job.report(", ".join(f"{name} {mean(values):.3f}" for name, values in history.items()))
            history.clear()

    learner = Reinforce(
        policy, _policy(job, start), judges.estimator.grades, judges.entailer.both_ways,
        judges.keeps_facts, record, _SAMPLES, _PER_UPDATE,
    )  # fmt: skip

    def losses(asked: list[Prompt]) -> Iterator[torch.Tensor]:
        for loss in learner.losses(asked):
            batch = [examples[n] for n in torch.randint(len(examples), (_PER_UPDATE // 2,))]
            yield loss + _SUPERVISED_WEIGHT * _cross_entropy(policy, batch)

    steps = batches(prompts, _SIZE.rl_prompts, 1, lambda prompt: len(prompt.source))
    fit(job, "simplifier-reinforce", policy, steps, losses, _SIZE.rl_rate)
    return policy


def _scores(name: str, policy: Policy, prompts: list[Prompt], judges: Judges) -> dict[str, float]:
    drafts = policy.rewrite(prompts)
    grades = zip(prompts, judges.estimator.grades(drafts), strict=True)
    pairs = [Pair(prompt.source, draft) for prompt, draft in zip(prompts, drafts, strict=True)]
    return {
        f"grade error, {name}": mean(abs(p.controls.grade - grade) for p, grade in grades),
        f"share judged faithful, {name}": len(judges.faithful(pairs)) / len(pairs),
    }


def _card(job: Job, counts: dict[str, int], scores: dict[str, float]) -> Card:
    data = [credits.BART, credits.OWN_PAIRS, credits.ONESTOP, credits.SIMPA, credits.PLABA]
    own = [f"{len(job.pairs)} pairs from --pairs"] if job.pairs else []
    return Card(
        "Rewrites a sentence to a grade: a LoRA adapter and a grade token for BART, trained with "
        "cross-entropy and then REINFORCE. Scores are on the project's held-out sentences.",
        [*data, credits.WIKISPLIT, *own],
        {
            "trained on": "a GPU" if ON_GPU else "a CPU, where public data gives RL prompts only",
            **counts, "rank": RANK, "epochs": _SIZE.epochs, "learning rate": _SIZE.rate,
            "RL prompts": _SIZE.rl_steps * _SIZE.rl_prompts, "samples of each": _SAMPLES,
            "RL learning rate": _SIZE.rl_rate, "drift weight": DRIFT_WEIGHT,
        },
        scores,
    )  # fmt: skip


def train(job: Job) -> Card:
    # Checkpoints of a run with other pairs, sizes or judges must not be taken up.
    judge_files = (job.models / f"{name}.safetensors" for name in ("estimator", "entailment"))
    inputs = b"".join([repr([_SIZE, *job.pairs]).encode(), *(p.read_bytes() for p in judge_files)])
    job = replace(job, run=hashlib.sha256(inputs).hexdigest()[:12])
    with rule_pool(job.models) as keeps_facts:
        own = own_pairs(keeps_facts, slice(_SIZE.own_pairs))
        split = round(len(own) * _SIZE.no_token_share)
        ungraded = [(Prompt(pair.source, NEUTRAL), pair.target) for pair in own[:split]]
        no_token = _supervise(job, NO_TOKEN, ungraded, None)
        judges, rest = Judges(job, keeps_facts), own[split:] or own
        graded = _graded(job, "graded-pairs.json", rest, judges)
        with_token = _supervise(job, "simplifier-graded.safetensors", graded, no_token)
        mixed = _with_recasts(job, judges)
        supervised = _supervise(job, SUPERVISED, mixed, with_token)
        policy = _reinforce(job, supervised, mixed, judges)
        save_adapter(policy, job.models / "simplifier.safetensors")
        (job.models / "baselines").mkdir(exist_ok=True)
        for path in (no_token, supervised):
            shutil.copyfile(path, job.models / "baselines" / path.name)
        prompts = _prompts([p.source for p in read_written(held_out=True)], judges, _SIZE.held_out)
        scores = _scores("with RL", policy, prompts, judges)
        load_adapter(policy, supervised)
        scores |= _scores("before RL", policy, prompts, judges)
    counts = {"pairs with no token": split, "graded pairs": len(graded)}
    return _card(job, counts | {"split, tightened and further graded pairs": len(mixed)}, scores)
