"""The KenLM trigram model. Needs KenLM's `lmplz` and `build_binary` on PATH."""

import shutil
import subprocess
from pathlib import Path

from ml.candidates.trigram import mask_numbers
from ml.errors import ModelUnavailable
from ml.training import corpus, credits
from ml.training.job import Card, Job

_PRUNE = ("2", "2", "2")


def train(job: Job) -> Card:
    for program in ("lmplz", "build_binary"):
        if not shutil.which(program):
            raise ModelUnavailable(
                f"KenLM's {program} is not on PATH. docs/models.md says how to build it."
            )

    def write_text(path: Path) -> None:
        with path.open("w", encoding="utf-8") as out:
            out.writelines(mask_numbers(line.lower()) for line in corpus.lines(job))

    def estimate(path: Path) -> None:
        options = ["-o", "3", "-S", "2G", "--skip_symbols", "--prune", *_PRUNE]
        files = ["--text", str(text), "--arpa", str(path)]
        subprocess.run(["lmplz", *options, *files], check=True, capture_output=True)

    text = job.stage("trigram.txt", write_text)
    arpa = job.stage("trigram.arpa", estimate)
    options = ["-q", "8", "-b", "8", "-a", "64", "trie"]
    files = [str(arpa), str(job.models / "trigram.klm")]
    subprocess.run(["build_binary", *options, *files], check=True, capture_output=True)
    return Card(
        "A Kneser-Ney trigram model over lower-case tokens, with every number written as 0.",
        [credits.WIKIPEDIA],
        {"n-grams dropped": "those seen twice or less", "storage": "trie, 8-bit quantised"},
    )
