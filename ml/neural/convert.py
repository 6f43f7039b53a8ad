"""The child process that downloads RoBERTa and converts it for CTranslate2."""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from ml.lexicon.vectors import Floats, pack_words
from ml.neural.prepare import BASE_MODEL

Weights = dict[str, Floats]
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def download(cache: Path) -> Path:
    for name in _FILES:
        try:
            path = hf_hub_download(BASE_MODEL, name, cache_dir=cache / "hub")
        except Exception as error:  # the hub client raises many unrelated types
            reason = str(error).strip().partition("\n")[0]
            raise ConnectionError(
                f"Could not download {name} of {BASE_MODEL} from huggingface.co "
                f"({type(error).__name__}: {reason}). Check the network and free disk space."
            ) from error
    return Path(path).parent


def _encoder_spec(config: dict[str, Any], weights: Weights) -> TransformerEncoderModelSpec:
    """Fill CTranslate2's encoder from the checkpoint. Its own converter would need torch."""

    def fill_linear(linear: Any, *names: str) -> None:
        linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        linear.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def fill_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))

    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    table = "roberta.embeddings.{}_embeddings.weight".format
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights[table("word")]
    # Positions start after the padding id. There is one token type, so it folds into them.
    positions = weights[table("position")][config["pad_token_id"] + 1 :]
    encoder.position_encodings.encodings = positions + weights[table("token_type")]
    fill_norm(encoder.layernorm_embedding, "roberta.embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"roberta.encoder.layer.{number}"
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        fill_linear(layer.self_attention.linear[0], *projections)
        fill_linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        fill_norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{name}.output")
    spec = TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


def _export_head(vocabulary: dict[str, int], weights: Weights, path: Path) -> None:
    """CTranslate2 has no masked-word head. Keep its rows for lower-case word starts."""
    pieces = sorted(piece for piece in vocabulary if re.fullmatch("Ġ[a-z]+", piece))
    rows = [vocabulary[piece] for piece in pieces]
    np.savez(
        path,
        words=pack_words([piece[1:] for piece in pieces]),
        dense=weights["lm_head.dense.weight"],
        dense_bias=weights["lm_head.dense.bias"],
        norm=weights["lm_head.layer_norm.weight"],
        norm_bias=weights["lm_head.layer_norm.bias"],
        output=weights["roberta.embeddings.word_embeddings.weight"][rows],
        output_bias=weights["lm_head.bias"][rows],
    )


def convert(source: Path, folder: Path) -> None:
    weights = load_file(source / "model.safetensors")
    vocabulary = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    partial = folder.with_name(f"partial-{folder.name}")
    partial.mkdir(exist_ok=True)
    spec = _encoder_spec(json.loads((source / "config.json").read_text("utf-8")), weights)
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(partial))
    _export_head(vocabulary, weights, partial / "head.npz")
    shutil.copyfile(source / "tokenizer.json", partial / "tokenizer.json")
    partial.rename(folder)


def main(cache: Path, folder: Path) -> int:
    print(f"First start: downloading {BASE_MODEL} (500 MB) to {cache}", file=sys.stderr)
    try:
        source = download(cache)
    except ConnectionError as error:
        print(error)
        return 1
    print("Converting it for fast use on a CPU. This happens once.", file=sys.stderr)
    convert(source, folder)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
