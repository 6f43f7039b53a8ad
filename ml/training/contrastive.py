"""Pull paired items together and push the rest of the batch away (InfoNCE)."""

from collections.abc import Callable

import torch
from torch.nn import functional


def pair_loss(left: torch.Tensor, right: torch.Tensor, scale: float) -> torch.Tensor:
    """`left` is (batch, dim). `right` is (batch + extra negatives, dim)."""
    logits = scale * functional.normalize(left) @ functional.normalize(right).T
    return functional.cross_entropy(logits, torch.arange(len(left)))


def fit_pairs(
    pairs: torch.Tensor,
    loss_of: Callable[[torch.Tensor], torch.Tensor],
    optimizer: torch.optim.Optimizer,
    *,
    epochs: int,
    batch_size: int,
) -> None:
    """Shuffle (n, 2) index pairs, swap their sides at random, and decay the rate to zero."""
    steps = epochs * -(-len(pairs) // batch_size)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
    for _ in range(epochs):
        swapped = torch.where(torch.rand(len(pairs), 1) < 0.5, pairs, pairs.flip(1))
        for batch in swapped[torch.randperm(len(pairs))].split(batch_size):
            optimizer.zero_grad()
            torch.autograd.backward(loss_of(batch))
            optimizer.step()
            schedule.step()
