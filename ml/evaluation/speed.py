"""Speed, as ratios to peers measured in the same run."""

import json
import random
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from ml import Engine
from ml.errors import InvalidInput, ModelUnavailable
from ml.evaluation.report import Report
from ml.neural.bases import ROBERTA

_PASSAGE_WORDS, _WARM_UP_PASSAGES, _SUGGESTIONS, _REPEATS = 200, 3, 40, 7


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _harper_seconds(warm_up: list[str], passages: list[str]) -> list[float]:
    # Passed as text, so that harper.js is found in the working directory's node_modules.
    script = Path(__file__).with_name("harper.mjs").read_text("utf-8")
    request = json.dumps({"warmUp": warm_up, "passages": passages})
    try:
        command = ["node", "--input-type=module", "-e", script]
        reply = subprocess.run(command, input=request, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise ModelUnavailable(
            "harper.js did not run. Run `npm install harper.js` here."
        ) from error
    return list(json.loads(reply.stdout))


def _suggest_seconds(engine: Engine, text: str, cache: Path) -> tuple[float, float]:
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(ROBERTA.name, cache_dir=cache / "hub")
    model = AutoModelForMaskedLM.from_pretrained(ROBERTA.name, cache_dir=cache / "hub").eval()
    analysis = engine.analyze(text)
    questions = {}
    for highlight in analysis.highlights:
        first, last = next(s for s in analysis.sentences if s.start <= highlight.start < s.end)
        questions[highlight.text] = (
            text[first:last],
            highlight.start - first,
            highlight.end - first,
        )
    chosen = random.Random(0).sample(
        list(questions.values()), min(len(questions), _SUGGESTIONS + 2)
    )
    ours = [seconds(partial(engine.suggest, *question)) for question in chosen]
    theirs = []
    for sentence, start, end in chosen:
        masked = sentence[:start] + tokenizer.mask_token + sentence[end:]
        pair = tokenizer(sentence, masked, return_tensors="pt", truncation=True)
        with torch.inference_mode():
            theirs.append(seconds(partial(model, **pair)))
    return median(ours[2:]), median(theirs[2:])  # the first two warm each side up


def measure_speed(engine: Engine, text: str, cache: Path) -> Report:
    words = text.split(" ")
    starts = range(0, len(words) - _PASSAGE_WORDS + 1, _PASSAGE_WORDS)
    passages = [" ".join(words[start : start + _PASSAGE_WORDS]) for start in starts]
    if len(passages) < 10 + _WARM_UP_PASSAGES:
        raise InvalidInput(f"The text has {len(words)} words. Give it 2,600 or more.")
    warm_up, unseen = passages[:_WARM_UP_PASSAGES], passages[_WARM_UP_PASSAGES:]
    ours = [seconds(partial(engine.analyze, passage)) for passage in passages][_WARM_UP_PASSAGES:]
    tenths = ["\n\n".join(passages[n::10]) for n in range(10)]
    whole = "\n\n".join(tenths)
    growth = [
        (
            seconds(partial(engine.analyze, whole)),
            sum(seconds(partial(engine.analyze, t)) for t in tenths) / 10,
        )
        for _ in range(_REPEATS)
    ]
    measured = {
        "analyze 200 unseen words / harper.js": (
            median(ours),
            median(_harper_seconds(warm_up, unseen)),
            "0.25",
        ),
        "uncached suggest / one fp32 roberta-base pass": (
            *_suggest_seconds(engine, text, cache),
            "1",
        ),
        "analyze a text / a tenth of it": (
            median(g[0] for g in growth),
            median(g[1] for g in growth),
            "11",
        ),
    }
    rows: list[list[str | float]] = [
        [name, own * 1000, peer * 1000, own / peer, target]
        for name, (own, peer, target) in measured.items()
    ]
    return Report(
        "Speed (medians)", ["Measure", "Plainer, ms", "Peer, ms", "Ratio", "Target"], rows, places=2
    )
