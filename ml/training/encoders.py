"""The estimator and the entailment model in torch: one small encoder, with an adapter for each."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import RobertaForSequenceClassification

from ml.neural import bases
from ml.resources import Resources
from ml.rewriting.entailment import ENTAILED
from ml.rewriting.grading import grade_texts
from ml.rewriting.word_level import WordLevel
from ml.training.adapters import DEVICE, ON_GPU, add_lora, fast_math, in_order_of_length, padded
from ml.training.int8 import use_int8
from ml.training.job import SEED, Job

RANK = 16
_LAYERS = ["query", "key", "value", "intermediate.dense", "output.dense"]
_PADDING, _LONGEST, _BATCH = 1, 400, 256 if ON_GPU else 24
_NO_DROPOUT: dict[str, Any] = {
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
}  # slow on a CPU
_MIDDLE_LEVEL = 3.4


class _Encoder(torch.nn.Module):
    def __init__(self, job: Job) -> None:
        super().__init__()
        torch.manual_seed(SEED)
        folder = bases.download(bases.MINILM, job.cache)
        self._tokenizer = bases.load_tokenizer(folder)
        self._tokenizer.enable_truncation(_LONGEST)
        self.network = RobertaForSequenceClassification.from_pretrained(
            folder, **({} if ON_GPU else _NO_DROPOUT)
        )
        add_lora(self.network, RANK, _LAYERS)
        use_int8(self.network.to(DEVICE))

    def _inputs(self, texts: Sequence[str | tuple[str, str]]) -> dict[str, torch.Tensor]:
        ids = padded([found.ids for found in self._tokenizer.encode_batch(texts)], _PADDING)
        return {"input_ids": ids, "attention_mask": ids != _PADDING}


class Regressor(_Encoder):
    """A sentence's CEFR level, from the mean of its states."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._word_level = WordLevel(Resources(job.models))
        self.level = torch.nn.Linear(self.network.config.hidden_size, 1)
        torch.nn.init.zeros_(self.level.weight)
        torch.nn.init.constant_(self.level.bias, _MIDDLE_LEVEL)
        self.to(DEVICE).eval()

    def forward(self, sentences: Sequence[str]) -> torch.Tensor:
        inputs = self._inputs(sentences)
        with fast_math():
            states = self.network.roberta(**inputs).last_hidden_state  # (batch, length, 768)
        mask = inputs["attention_mask"][..., None]
        levels: torch.Tensor = self.level((states.float() * mask).sum(1) / mask.sum(1))
        return levels[:, 0]

    @torch.no_grad()
    def levels(self, sentences: list[str]) -> list[float]:
        return in_order_of_length(sentences, _BATCH, len, lambda batch: self(batch).tolist())

    def grades(self, texts: Sequence[str]) -> list[float]:
        def blended(sentences: list[str]) -> list[float]:
            return list(map(self._word_level.blend, sentences, self.levels(sentences)))

        return grade_texts(texts, blended)


class Entailer(_Encoder):
    """Whether a premise entails a hypothesis, as log-odds."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.network.classifier.out_proj.requires_grad_(True)
        self.to(DEVICE).eval()

    def forward(self, pairs: Sequence[tuple[str, str]]) -> torch.Tensor:
        with fast_math():
            logits: torch.Tensor = self.network(**self._inputs(pairs)).logits.float()
        others = [label for label in range(logits.shape[1]) if label != ENTAILED]
        return logits[:, ENTAILED] - logits[:, others].logsumexp(1)

    @torch.no_grad()
    def both_ways(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The lower of the two directions' probabilities."""
        asked = [*pairs, *((second, first) for first, second in pairs)]
        found = in_order_of_length(
            asked, _BATCH, lambda pair: len("".join(pair)), lambda b: self(b).sigmoid().tolist()
        )
        return list(map(min, found[: len(pairs)], found[len(pairs) :]))
