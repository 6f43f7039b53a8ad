"""Checkpoints, laid out as CTranslate2 wants them. Its own converter would need torch."""

from typing import Any

import numpy as np
from ctranslate2.specs import (
    Activation,
    TransformerEncoderModelSpec,
    TransformerEncoderSpec,
    TransformerSpec,
)

from ml.lexicon.vectors import Floats

Weights = dict[str, Floats]
_FIRST_POSITION = 2  # in both families, positions start after the padding id
_NEVER = -1e4


def _fill_linear(linear: Any, weights: Weights, *names: str) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def roberta_spec(config: dict[str, Any], weights: Weights, vocabulary: list[str]) -> Any:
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
    # There is one token type, so it folds into the positions.
    positions = weights[table("position")][_FIRST_POSITION:]
    encoder.position_encodings.encodings = positions + weights[table("token_type")]
    _fill_norm(encoder.layernorm_embedding, weights, "roberta.embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"roberta.encoder.layer.{number}", layer.self_attention
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        _fill_linear(attention.linear[0], weights, *projections)
        _fill_linear(attention.linear[1], weights, f"{name}.attention.output.dense")
        _fill_norm(attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")
    spec = TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.register_vocabulary(vocabulary)
    return spec


def _fill_attention(attention: Any, weights: Weights, name: str, fused: list[str]) -> None:
    """`fused` says which of the query, key and value projections share a matrix."""
    for linear, parts in zip(attention.linear, [*fused, "out"], strict=True):
        _fill_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts.split()))
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")


def bart_spec(
    config: dict[str, Any], weights: Weights, vocabulary: list[str], added: dict[str, Floats]
) -> Any:
    """`added` holds tokens, with their embeddings, that the model reads and never writes."""
    spec = TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    # They go first: with a vocabulary map, CTranslate2 keeps a prefix token's place between calls.
    table = np.concatenate([list(added.values()), weights["shared.weight"]], dtype=np.float32)
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = table
    spec.decoder.projection.weight = table
    spec.decoder.projection.bias = np.repeat([_NEVER, 0], [len(added), len(vocabulary)]).astype(
        np.float32
    )
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        positions = weights[f"{side}.embed_positions.weight"]
        stack.position_encodings.encodings = positions[_FIRST_POSITION:]
        _fill_norm(stack.layernorm_embedding, weights, f"{side}.layernorm_embedding")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            _fill_attention(layer.self_attention, weights, f"{name}.self_attn", ["q k v"])
            if side == "decoder":
                _fill_attention(layer.attention, weights, f"{name}.encoder_attn", ["q", "k v"])
            _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
            _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")
            _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
    spec.config.decoder_start_token = "</s>"
    spec.register_source_vocabulary([*added, *vocabulary])
    spec.register_target_vocabulary([*added, *vocabulary])
    return spec
