"""Optimisers and learning-rate schedules."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import SGD, AdamW, Optimizer

from alphago.networks.network import Model
from alphago.run.budget import Training

WARM_UP_STEPS = 30
SPARSE_EPSILON = 0.025
MOST_OUTPUTS = 2
"""Of a layer that ends a head."""
POOLED_SHARE = 0.1
"""The share of the rate that Muon gives to matrices, as against filters.

They read pooled features, which are large and all positive. At the full rate a step moves a unit
for every position at once, and in a long run nearly all of the value head's ReLUs die.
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
        for group in self.param_groups:
            for bank in group["params"]:
                velocity = self.state[bank].setdefault("velocity", torch.zeros_like(bank))
                velocity.lerp_(bank.grad, 1 - group["momentum"])
                update = orthogonalised(bank.grad.lerp(velocity, group["momentum"]).flatten(1))
                like_adam = 0.2 * max(update.shape) ** 0.5  # So that one rate serves both.
                rate = group["lr"] * (POOLED_SHARE if bank.ndim == 2 else 1)
                bank.mul_(1 - rate * group["weight_decay"])
                bank.sub_(update.view(bank.shape), alpha=rate * like_adam)


def orthogonalised(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1, by five Newton-Schulz steps."""
    x = matrix / (matrix.square().sum().sqrt() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


def make_optimizers(model: Model, settings: Training) -> list[Optimizer]:
    """The optimisers that between them hold every parameter."""
    parameters, decay = list(model.parameters()), settings.weight_decay
    if settings.optimizer == "sgd":
        return [SGD(parameters, weight_decay=decay)]
    if model.is_sparse:
        # Adam would take a full step for a rare pattern however small its gradient, and so drive
        # down any that is passed over more often than played. A large epsilon keeps steps in ratio.
        epsilon = SPARSE_EPSILON / settings.batch
        return [AdamW(parameters, betas=(0.9, 0.999), eps=epsilon, weight_decay=decay)]
    is_bank = [settings.optimizer == "muon" and _suits_muon(p) for p in parameters]
    banks = [p for p, wanted in zip(parameters, is_bank, strict=True) if wanted]
    rest = [p for p, wanted in zip(parameters, is_bank, strict=True) if not wanted]
    adam = AdamW(rest, betas=(0.9, 0.99), weight_decay=decay, foreach=True)
    return [adam, Muon(banks, decay)] if banks else [adam]


def _suits_muon(parameter: Tensor) -> bool:
    """Filters, and the matrices of hidden layers."""
    return parameter.ndim in (2, 4) and len(parameter) > MOST_OUTPUTS


def learning_rate(settings: Training, step: int, spent: float) -> float:
    """The rate at a step, when the share `spent` of the budget is gone."""
    if settings.schedule == "halving":
        return settings.rate * 0.5 ** (step // settings.halve_every if settings.halve_every else 0)
    return settings.rate * min(1, (step + 1) / WARM_UP_STEPS) * min(1, (1 - spent) / (1 - HOLD))
