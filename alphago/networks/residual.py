"""The default network: a residual trunk with global pooling, and three heads.

It has no weights for particular points, so it plays on any board. Filters are normalised instead
of activations, so a position's outputs never depend on its batch: training on several devices
gives the same weights as on one, and REINFORCE learns the very policy that played.
`core/kernels/residual_network.cpp` computes the same function for inference.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d

from alphago.networks.folding import EPSILON
from alphago.networks.layer import fastest_layer, torch_layer
from alphago.networks.network import Network, Outputs, unpack
from alphago.networks.planes import POLICY_PLANES
from alphago.networks.weights import Description

HIDDEN = 64
POINTS_PER_UNIT = 10


class Convolution(nn.Module):
    """3×3 filters, each standardised to mean 0 and to the length of its gain."""

    def __init__(self, inputs: int, outputs: int, gain: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, inputs, 3, 3) / (9 * inputs) ** 0.5)
        self.gain = nn.Parameter(torch.full((outputs,), gain))
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.is_folded = False

    def filters(self) -> Tensor:
        if self.is_folded:
            return self.weight
        centred = self.weight - self.weight.mean((1, 2, 3), keepdim=True)
        length = (centred.square().sum((1, 2, 3), keepdim=True) + EPSILON).sqrt()
        return centred * (self.gain.view_as(length) / length)

    def forward(
        self, features: Tensor, extra: Tensor | None = None, shortcut: Tensor | None = None
    ) -> Tensor:
        """With the ReLU. `extra` is a further bias for each position."""
        layer = torch_layer if self.is_folded else fastest_layer
        bias = self.bias if extra is None else self.bias + extra
        return layer(features, self.filters(), bias, shortcut)


def pool(features: Tensor) -> Tensor:
    """[N, 2 × channels]: the mean and the maximum of each channel over the board."""
    largest = max_pool2d(features, features.shape[-1]).flatten(1)
    return torch.cat([features.permute(0, 2, 3, 1).mean((1, 2)), largest], 1)


class Block(nn.Module):
    """Two convolutions and a shortcut. With `pooling`, the whole board biases the first."""

    def __init__(self, channels: int, pooling: bool) -> None:
        super().__init__()
        self.first = Convolution(channels, channels, gain=1.7)
        self.second = Convolution(channels, channels, gain=0.5)
        self.pooling = nn.Linear(2 * channels, channels) if pooling else None
        if self.pooling:
            nn.init.zeros_(self.pooling.weight)

    def forward(self, trunk: Tensor) -> Tensor:
        inner = self.first(trunk, self.pooling(pool(trunk)) if self.pooling else None)
        out: Tensor = self.second(inner, shortcut=trunk)
        return out


class Residual(Network):
    """Policy, value and ownership from one trunk."""

    outputs = ("policy", "value", "ownership", "trunk")
    trains_in_core = True

    def __init__(self, description: Description) -> None:
        super().__init__(description)
        channels = description.channels
        self.stem = Convolution(POLICY_PLANES, channels, gain=2.5)
        self.blocks = nn.Sequential(
            *(Block(channels, i % 3 == 1) for i in range(description.blocks))
        )
        self.points = nn.Linear(channels, 2)  # A move's logit, and the point's owner.
        self.hidden = nn.Linear(2 * channels + 2, HIDDEN)
        self.verdict = nn.Linear(HIDDEN, 2)  # The logit of a pass, and the value.

    def forward(self, planes: Tensor, komi: Tensor) -> Outputs:
        trunk = self.blocks(self.stem(unpack(planes, POLICY_PLANES, self.stem.bias.dtype)))
        moves, ownership = self.points(trunk.permute(0, 2, 3, 1)).flatten(1, 2).unbind(-1)
        lead = komi + ownership.detach().float().clamp(-1, 1).sum(1)
        count = torch.stack([komi, lead], 1).to(trunk.dtype) / POINTS_PER_UNIT
        passing, value = self.verdict(
            self.hidden(torch.cat([pool(trunk), count], 1)).relu()
        ).unbind(1)
        return {
            "policy": torch.cat([moves, passing[:, None]], 1).float(),
            "value": value.float(),
            "ownership": ownership.float(),
            "trunk": trunk,
        }

    def sharpen(self, temperature: float) -> None:
        self.points.weight.data[0] /= temperature
        self.points.bias.data[0] /= temperature

    def forget_ownership(self) -> None:
        self.points.weight.data[1] = 0
        self.points.bias.data[1] = 0

    def fold(self) -> None:
        for layer in self.modules():
            if isinstance(layer, Convolution):
                layer.weight.data, layer.is_folded = layer.filters().detach(), True
