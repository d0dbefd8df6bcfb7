"""Optimisers and learning-rate schedules."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import SGD, AdamW, Optimizer

from alphago.networks.network import Model
from alphago.run.budget import Training

WARM_UP_STEPS = 30
SPARSE_EPSILON = 0.025
MOST_OUTPUTS = 4
"""Of a layer that ends a head."""
POOLED_SHARE = 0.1
"""The share of the rate that Muon gives to matrices, as against filters.

They read pooled features, which are large and all positive. At the full rate a step moves a unit
for every position at once, and in a long run most ReLUs behind a pooling die.
"""
HOLD = 0.4
"""The share of the budget for which a linear schedule keeps the full rate."""


class Muon(Optimizer):
    """Momentum whose update is orthogonalised, for filters and matrices (Jordan et al., 2024).

    Torch's own takes only matrices, and works in bf16, which many processors have to emulate.
    """

    def __init__(self, filters: list[nn.Parameter], weight_decay: float) -> None:
        super().__init__(filters, {"lr": 0.0, "weight_decay": weight_decay, "momentum": 0.9})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for shape in dict.fromkeys(bank.shape for bank in group["params"]):
            banks = [bank for bank in group["params"] if bank.shape == shape]
            for bank in banks:
                if not self.state[bank]:
                    self.state[bank]["velocity"] = torch.zeros_like(bank)
            velocities = [self.state[bank]["velocity"] for bank in banks]
            gradients = [bank.grad for bank in banks]
            torch._foreach_lerp_(velocities, gradients, 1 - group["momentum"])
            ahead = torch.stack(torch._foreach_lerp(gradients, velocities, group["momentum"]))
            update = orthogonalised(ahead.flatten(2))
            like_adam = 0.2 * max(update.shape[1:]) ** 0.5  # So that one rate serves both.
            rate = group["lr"] * (POOLED_SHARE if len(shape) == 2 else 1)
            torch._foreach_mul_(banks, 1 - rate * group["weight_decay"])
            torch._foreach_sub_(banks, (update * (rate * like_adam)).view(-1, *shape).unbind())


def orthogonalised(matrices: Tensor) -> Tensor:
    """Push every singular value of [N, rows, columns] towards 1, by five Newton-Schulz steps."""
    x = matrices / (matrices.square().sum((1, 2), keepdim=True).sqrt() + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


def make_optimizers(
    model: Model, settings: Training, extras: Iterable[nn.Parameter] = ()
) -> list[Optimizer]:
    """The optimisers that between them hold every parameter."""
    parameters, decay = [*model.parameters(), *extras], settings.weight_decay
    adam = partial(AdamW, weight_decay=decay, fused=True, capturable=parameters[0].is_cuda)
    if settings.optimizer == "sgd":
        return [SGD(parameters, weight_decay=decay, fused=True)]
    if model.is_sparse:
        # Adam would take a full step for a rare pattern however small its gradient, and so drive
        # down any that is passed over more often than played. A large epsilon keeps steps in ratio.
        epsilon = SPARSE_EPSILON / settings.batch
        return [adam(parameters, betas=(0.9, 0.999), eps=epsilon)]
    is_bank = [settings.optimizer == "muon" and _suits_muon(p) for p in parameters]
    banks = [p for p, wanted in zip(parameters, is_bank, strict=True) if wanted]
    rest = [p for p, wanted in zip(parameters, is_bank, strict=True) if not wanted]
    return [adam(rest, betas=(0.9, 0.99)), *([Muon(banks, decay)] if banks else [])]


def _suits_muon(parameter: Tensor) -> bool:
    """Filters, and the matrices of hidden layers."""
    return parameter.ndim in (2, 4) and len(parameter) > MOST_OUTPUTS


def learning_rate(settings: Training, step: int, spent: float) -> float:
    """The rate at a step, when the share `spent` of the budget is gone."""
    if settings.schedule == "halving":
        return settings.rate * 0.5 ** (step // settings.halve_every if settings.halve_every else 0)
    return settings.rate * min(1, (step + 1) / WARM_UP_STEPS) * min(1, (1 - spent) / (1 - HOLD))
