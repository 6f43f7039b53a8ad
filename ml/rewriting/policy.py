"""The simplifier in torch: BART with a LoRA adapter and the grade token. Only training uses it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import BartForConditionalGeneration, GenerationConfig

from ml.neural import bases
from ml.rewriting.controls import EVERY_CONTROL, Controls
from ml.training.adapters import DEVICE, ON_GPU, add_lora, fast_math, in_order_of_length, padded
from ml.training.job import SEED

RANK = 32 if ON_GPU else 16
_LAYERS = ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"]
_DROPOUT: dict[str, Any] = dict.fromkeys(["dropout", "attention_dropout"], 0.1 * ON_GPU) | {
    "activation_dropout": 0
}
_RIVALS = 5_000  # BART's pieces are in order of frequency
_START, _PADDING, _END = 0, 1, 2
_PREFIX = 3  # the decoder starts with </s> <s> and the grade token


class Prompt(NamedTuple):
    source: str
    controls: Controls


class _Embedding(torch.nn.Module):
    """BART's words, and after them the grade tokens, which lie on a grid."""

    grid: torch.Tensor

    def __init__(self, words: torch.nn.Embedding, directions: torch.nn.Parameter) -> None:
        super().__init__()
        self.words, self.directions = words, directions
        self.register_buffer("grid", torch.tensor([c.features for c in EVERY_CONTROL]))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        beyond = ids - self.words.num_embeddings
        controls = self.grid[beyond.clamp(min=0)] @ self.directions  # (batch, length, 768)
        return torch.where((beyond >= 0)[..., None], controls, self.words(ids * (beyond < 0)))


class Policy(torch.nn.Module):
    def __init__(self, cache: Path) -> None:
        super().__init__()
        torch.manual_seed(SEED)
        folder = bases.download(bases.BART, cache)
        self._tokenizer = bases.load_tokenizer(folder)
        self.network = BartForConditionalGeneration.from_pretrained(folder, **_DROPOUT)
        add_lora(self.network, RANK, _LAYERS)
        bart, words = self.network.model, self.network.model.shared
        self._first_control = words.num_embeddings
        directions = torch.randn(len(EVERY_CONTROL[0].features), words.embedding_dim)
        self.controls = torch.nn.Parameter(directions * words.weight.std() / 2)
        bart.encoder.embed_tokens = bart.decoder.embed_tokens = _Embedding(words, self.controls)
        self.network.generation_config = GenerationConfig(
            bos_token_id=_START, pad_token_id=_PADDING, eos_token_id=_END,
            decoder_start_token_id=_END,
        )  # fmt: skip
        self.to(DEVICE).eval()

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        # With a space before it, the first word is the same token wherever it moves to.
        spaced = [f" {text}" for text in texts]
        found = self._tokenizer.encode_batch(spaced, add_special_tokens=False)
        return [[*encoding.ids, _END] for encoding in found]

    def text(self, pieces: list[int]) -> str:
        return str(self._tokenizer.decode(pieces)).strip()

    def _inputs(
        self, prompts: Sequence[Prompt], targets: Sequence[list[int]]
    ) -> dict[str, torch.Tensor]:
        tokens = [self._first_control + p.controls.number for p in prompts]
        sources = self.pieces([prompt.source for prompt in prompts])
        ids = padded([[_START, t, *s] for t, s in zip(tokens, sources, strict=True)], _PADDING)
        starts = [
            [_END, _START, t, *target[:-1]] for t, target in zip(tokens, targets, strict=True)
        ]
        return {
            "input_ids": ids,
            "attention_mask": ids != _PADDING,
            "decoder_input_ids": padded(starts, _PADDING),
        }

    def log_probs(self, prompts: Sequence[Prompt], targets: Sequence[list[int]]) -> torch.Tensor:
        """log p(y_m | y_<m, x), (batch, longest target), and 0 past a target's end."""
        labels, inputs = padded(targets, -100), self._inputs(prompts, targets)
        words = self.network.lm_head.weight
        if not ON_GPU:  # only common pieces and the batch's own compete, which saves a third
            own = [inputs["input_ids"][:, 2:].flatten(), labels[labels >= 0]]
            rivals = torch.cat([torch.arange(_RIVALS), *own]).unique()
            words = words[rivals]
            labels = torch.where(labels >= 0, torch.searchsorted(rivals, labels), labels)
        # The samples of one prompt share its pass through the encoder.
        ids, rows = inputs["input_ids"].unique(dim=0, return_inverse=True)
        with fast_math():
            read = self.network.model.encoder(input_ids=ids, attention_mask=ids != _PADDING)[0]
            states = self.network.model(**inputs, encoder_outputs=(read[rows],), use_cache=False)[0]
            logits = states[:, _PREFIX - 1 :].flatten(0, 1) @ words.T
        losses = torch.nn.functional.cross_entropy(
            logits.float(), labels.flatten(), reduction="none"
        )
        return -losses.view_as(labels)

    @torch.no_grad()
    def generate(self, prompts: Sequence[Prompt], **search: Any) -> list[list[int]]:
        inputs = self._inputs(prompts, [[]] * len(prompts))
        longest = int(inputs["input_ids"].shape[1] * 1.4) + 10
        found = self.network.generate(**inputs, max_new_tokens=longest, **search)
        rows = found[:, _PREFIX:].tolist()
        return [row[: row.index(_END) + 1] if _END in row else row for row in rows]

    def rewrite(self, prompts: Sequence[Prompt], **search: Any) -> list[str]:
        """Greedy, unless `search` says otherwise."""
        size = 768 if ON_GPU else 48
        found = in_order_of_length(
            prompts, size, lambda p: len(p.source), lambda batch: self.generate(batch, **search)
        )
        return [self.text(pieces) for pieces in found]
