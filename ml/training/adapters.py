"""LoRA adapters: adding them, training them with checkpoints, and their file format.

A file holds `NAME.lora_A` and `NAME.lora_B` for each adapted layer, whose product is added to
its weight, and any other trained tensor whole.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file

from ml.training.job import SEED, Job

ON_GPU = torch.cuda.is_available()  # the recipes train for longer on one
DEVICE = "cuda" if ON_GPU else "cpu"
_CHECKPOINTS, _REPORTS = 20, 10  # in a run
_SORTED_BATCHES = 30
Item = TypeVar("Item")


def fast_math() -> torch.autocast:
    """bf16 on a GPU. Most CPUs are slower with it."""
    return torch.autocast(DEVICE, torch.bfloat16, enabled=ON_GPU)


def add_lora(model: torch.nn.Module, rank: int, layers: list[str], dropout: float = 0.0) -> None:
    # With alpha equal to the rank, the product needs no scale.
    config = LoraConfig(r=rank, lora_alpha=rank, target_modules=layers, lora_dropout=dropout)
    inject_adapter_in_model(config, model)


def trained(model: torch.nn.Module) -> dict[str, torch.nn.Parameter]:
    return {
        name.removeprefix("network.").removesuffix(".default.weight"): parameter
        for name, parameter in model.named_parameters()
        if parameter.requires_grad
    }


def save_adapter(model: torch.nn.Module, path: Path) -> None:
    save_file({name: p.detach().half().cpu() for name, p in trained(model).items()}, path)


def _assign(model: torch.nn.Module, tensors: dict[str, torch.Tensor]) -> None:
    with torch.no_grad():
        for name, parameter in trained(model).items():
            parameter.copy_(tensors[name])


def load_adapter(model: torch.nn.Module, path: Path) -> None:
    _assign(model, load_file(path))


def padded(rows: Sequence[Sequence[int]], padding: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[padding] * (width - len(row))] for row in rows], device=DEVICE)


def batches(
    items: Sequence[Item], size: int, epochs: int, length: Callable[[Item], int]
) -> list[list[Item]]:
    """Shuffled, with items of like length together, so that little is padding."""
    chance = random.Random(SEED)
    found: list[list[Item]] = []
    for _ in range(epochs):
        shuffled, epoch = chance.sample(items, len(items)), []
        for start in range(0, len(shuffled), size * _SORTED_BATCHES):
            group = sorted(shuffled[start : start + size * _SORTED_BATCHES], key=length)
            epoch += [group[first : first + size] for first in range(0, len(group), size)]
        found += chance.sample(epoch, len(epoch))
    return found


def in_order_of_length(
    items: Sequence[Item], size: int, length: Callable[[Item], int], run: Callable[..., list[Any]]
) -> list[Any]:
    """`run` over batches of like length, with the results back in the items' order."""
    order = sorted(range(len(items)), key=lambda index: length(items[index]))
    results: dict[int, Any] = {}
    for first in range(0, len(order), size):
        chosen = order[first : first + size]
        results.update(zip(chosen, run([items[index] for index in chosen]), strict=True))
    return [results[index] for index in range(len(items))]


def fit(
    job: Job,
    name: str,
    model: torch.nn.Module,
    steps: Sequence[Item],
    losses: Callable[[Item], Iterator[torch.Tensor]],
    rate: float,
) -> None:
    """AdamW, warming up and then slowing down. Each loss that a step yields is one update."""
    parameters = list(trained(model).values())
    optimizer = torch.optim.AdamW(parameters, lr=rate, fused=True)
    path, done = job.checkpoint(f"{name}.progress"), 0
    if path.exists():
        state = torch.load(path, map_location=DEVICE, weights_only=True)
        _assign(model, state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]
    recent = []
    for number in range(done, len(steps)):
        torch.manual_seed(SEED + number)  # so that a resumed run draws what a whole one would
        share = (number + 1) / len(steps)
        optimizer.param_groups[0]["lr"] = rate * min(share / 0.05, 1.05 - share)
        for loss in losses(steps[number]):
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            recent.append(loss.detach())
        if (number + 1) % math.ceil(len(steps) / _REPORTS) == 0:
            mean = torch.stack(recent).mean().item()
            job.report(f"{name}: step {number + 1} of {len(steps)}, loss {mean:.3f}")
            recent = []
        if (number + 1) % math.ceil(len(steps) / _CHECKPOINTS) == 0:
            state = {"model": trained(model), "optimizer": optimizer.state_dict()}
            torch.save(state | {"done": number + 1}, partial := path.with_suffix(".partial"))
            partial.replace(path)
    model.eval()
    path.unlink(missing_ok=True)
