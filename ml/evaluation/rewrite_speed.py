"""A served rewrite with its checks, against transformers' beam search on the same model."""

import random
from functools import partial
from pathlib import Path

from ml.errors import InvalidInput
from ml.evaluation.report import Report
from ml.evaluation.speed import seconds
from ml.glossary import Glossary
from ml.paths import model_file
from ml.rewriting.controls import Controls
from ml.rewriting.grading import plain
from ml.rewriting.rewriter import Rewriter

_SENTENCES, _WARM_UP, _GRADE, _BEAMS = 12, 1, 4, 4


def measure_rewriting(rewriter: Rewriter, text: str, models: Path, cache: Path) -> Report:
    from peft.tuners.lora import LoraLayer

    from ml.rewriting.policy import Policy, Prompt
    from ml.training.adapters import load_adapter

    policy = Policy(cache)
    load_adapter(policy, model_file(models, "simplifier.safetensors"))
    for layer in policy.modules():
        if isinstance(layer, LoraLayer):
            layer.merge()  # so that the adapter costs it nothing
    spans = rewriter.sentences(text, markdown=False)
    ours, theirs = [], []
    for span in random.Random(0).sample(spans, len(spans)):
        results = []
        rewrite = partial(rewriter.rewrite, text, span, grade=_GRADE, glossary=Glossary())
        taken = seconds(lambda: results.append(rewrite()))  # noqa: B023 (called at once)
        if results[0].status == "rewritten":
            controls = Controls.towards(results[0].source_grade, _GRADE)
            prompts = [Prompt(plain(span.of(text)), controls)]
            ours.append(taken)
            theirs.append(seconds(partial(policy.generate, prompts, num_beams=_BEAMS)))
        if len(ours) == _WARM_UP + _SENTENCES:
            own, peer = (1000 * sum(times[_WARM_UP:]) / _SENTENCES for times in (ours, theirs))
            return Report(
                f"Rewriting (means of {_SENTENCES} sentences)",
                ["Measure", "Plainer, ms", "Peer, ms", "Ratio", "Target"],
                [["served rewrite / four-beam generate", own, peer, own / peer, "0.5"]],
                places=2,
            )
    raise InvalidInput(
        f"Too few sentences were rewritten. Give a text with {_SENTENCES * 2} or more."
    )
