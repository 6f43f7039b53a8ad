"""The child process that downloads a base model, merges an adapter and converts the result."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ml.errors import ModelUnavailable
from ml.lexicon.vectors import pack_words
from ml.neural import bases
from ml.neural.specs import Weights, bart_spec, roberta_spec
from ml.rewriting.controls import EVERY_CONTROL, control_token


def _merge(weights: Weights, adapter: Path) -> None:
    """See ml/training/adapters.py for the file's format."""
    trained = {
        name.removeprefix("model."): tensor.astype(np.float32)
        for name, tensor in load_file(adapter).items()
    }
    for name, tensor in trained.items():
        layer, _, part = name.rpartition(".")
        if part == "lora_A":
            product = trained[f"{layer}.lora_B"] @ tensor
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + product
        elif part != "lora_B":
            weights[name] = tensor


def _export_word_head(vocabulary: list[str], weights: Weights, path: Path) -> None:
    """CTranslate2 has no masked-word head. Keep its rows for lower-case word starts."""
    starts = (row for row, piece in enumerate(vocabulary) if re.fullmatch("Ġ[a-z]+", piece))
    rows = sorted(starts, key=vocabulary.__getitem__)
    np.savez(
        path,
        words=pack_words([vocabulary[row][1:] for row in rows]),
        dense=weights["lm_head.dense.weight"],
        dense_bias=weights["lm_head.dense.bias"],
        norm=weights["lm_head.layer_norm.weight"],
        norm_bias=weights["lm_head.layer_norm.bias"],
        output=weights["roberta.embeddings.word_embeddings.weight"][rows],
        output_bias=weights["lm_head.bias"][rows],
    )


def _write_vocabulary_map(vocabulary: list[str], controls: list[str], path: Path) -> None:
    """CTranslate2 can then score the common pieces and the source's own alone, which is quicker."""
    known, lines = set(vocabulary), ["\t" + " ".join(controls + vocabulary[: bases.COMMON_PIECES])]
    for piece in vocabulary:
        cases = {piece, piece[0] + piece[1:].lower(), piece[0] + piece[1:].capitalize()}
        lines.append(f"{piece}\t{' '.join(sorted(cases & known))}")
    path.write_text("\n".join(lines) + "\n", "utf-8")


def convert(base: bases.Base, source: Path, folder: Path, adapter: Path | None) -> None:
    weights = load_file(source / "model.safetensors")
    if adapter:
        _merge(weights, adapter)
    config = json.loads((source / "config.json").read_text("utf-8"))
    ids = bases.load_tokenizer(source).get_vocab()
    vocabulary = sorted(ids, key=ids.__getitem__)
    partial = folder.with_name(f"partial-{folder.name}")
    partial.mkdir(exist_ok=True)
    if base == bases.BART:
        embeddings = np.array([c.features for c in EVERY_CONTROL]) @ weights["controls"]
        controls = {control_token(number): row for number, row in enumerate(embeddings)}
        spec = bart_spec(config, weights, vocabulary, controls)
        _write_vocabulary_map(vocabulary, list(controls), partial / "vmap.txt")
    else:
        spec = roberta_spec(config, weights, vocabulary)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(partial))
    if base == bases.ROBERTA:
        _export_word_head(vocabulary, weights, partial / "head.npz")
    elif base == bases.MINILM:
        head = {name: w for name, w in weights.items() if not name.startswith("roberta.")}
        np.savez(partial / "head.npz", allow_pickle=False, **head)
    shutil.copyfile(source / "tokenizer.json", partial / "tokenizer.json")
    partial.rename(folder)


def main(name: str, cache: Path, folder: Path, adapter: Path | None = None) -> int:
    base = bases.BASE_OF[name]
    print(f"First use: getting {base.name} ({base.megabytes} MB) into {cache}", file=sys.stderr)
    try:
        source = bases.download(base, cache)
    except ModelUnavailable as error:
        print(error)
        return 1
    print("Converting it for fast use on a CPU. This happens once.", file=sys.stderr)
    convert(base, source, folder, adapter)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], *map(Path, sys.argv[2:])))
