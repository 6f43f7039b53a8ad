"""The pretrained models that Plainer builds on, and their download."""

import os
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from ml.errors import ModelUnavailable

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
COMMON_PIECES = 14_000  # their vocabularies are in order of frequency


class Base(NamedTuple):
    name: str
    megabytes: int


ROBERTA = Base("FacebookAI/roberta-base", 500)
MINILM = Base("cross-encoder/nli-MiniLM2-L6-H768", 330)
BART = Base("facebook/bart-base", 560)
MASKED_LM = "masked-lm"
BASE_OF = {MASKED_LM: ROBERTA, "estimator": MINILM, "entailment": MINILM, "simplifier": BART}


def half_the_cores(most: int) -> int:
    """Threads for one pass. On every core they would wait for each other if anything else ran."""
    return min(max((os.cpu_count() or 1) // 2, 1), most)


def download(base: Base, cache: Path) -> Path:
    from huggingface_hub import hf_hub_download

    for name in _FILES:
        try:
            path = hf_hub_download(base.name, name, cache_dir=cache / "hub")
        except Exception as error:  # the hub client raises many unrelated types
            reason = str(error).strip().partition("\n")[0]
            raise ModelUnavailable(
                f"Could not download {name} of {base.name} from huggingface.co "
                f"({type(error).__name__}: {reason}). Check the network and free disk space."
            ) from error
    return Path(path).parent


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a "</s>" that a writer typed is text
    return tokenizer
