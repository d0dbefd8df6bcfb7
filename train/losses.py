"""The losses that several stages share."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from alphago.networks.network import NEVER


def among(logits: Tensor, allowed: Tensor) -> Tensor:
    """Logits [N, points + 1] with only the `allowed` points, and pass, left in play."""
    return logits.masked_fill(~pad(allowed, (0, 1), value=True), NEVER)


def tanh_loss(before_tanh: Tensor, target: Tensor) -> Tensor:
    """The cross-entropy of a target from -1 to 1. Unlike a squared error, it never saturates.

    A target of NaN is unknown, and costs nothing.
    """
    chance = (target.nan_to_num() + 1) / 2  # (tanh x + 1) / 2 is the sigmoid of 2x.
    return binary_cross_entropy_with_logits(2 * before_tanh, chance, (~target.isnan()).float())
