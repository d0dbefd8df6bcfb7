"""The paper's policy and value networks, layer for layer."""

import torch
from torch import Tensor, nn

from alphago.networks.network import NEVER, Network, Outputs, unpack
from alphago.networks.planes import POLICY_PLANES, VALUE_PLANES
from alphago.networks.weights import Description

DENSE = 256


def tower(planes: int, description: Description) -> nn.Sequential:
    """One 5×5 convolution and then `blocks` of 3×3, each with a ReLU."""
    filters = description.channels
    convolutions = [nn.Conv2d(planes, filters, 5, padding=2)]
    convolutions += [nn.Conv2d(filters, filters, 3, padding=1) for _ in range(description.blocks)]
    layers = nn.Sequential()
    for convolution in convolutions:
        nn.init.kaiming_normal_(convolution.weight, nonlinearity="relu")
        layers.extend([convolution, nn.ReLU(inplace=True)])
    return layers


class PaperPolicy(Network):
    """p_σ and p_ρ: the tower, and a 1×1 filter with a separate bias for each point."""

    outputs = ("policy",)

    def __init__(self, description: Description) -> None:
        super().__init__(description)
        self.tower = tower(POLICY_PLANES, description)
        self.head = nn.Conv2d(description.channels, 1, 1, bias=False)
        self.bias = nn.Parameter(torch.zeros(description.size**2))

    def forward(self, planes: Tensor, komi: Tensor) -> Outputs:
        features = self.tower(unpack(planes, POLICY_PLANES, self.bias.dtype))
        moves = (self.head(features).flatten(1) + self.bias).float()
        return {"policy": nn.functional.pad(moves, (0, 1), value=NEVER)}

    def sharpen(self, temperature: float) -> None:
        self.head.weight.data /= temperature
        self.bias.data /= temperature


class PaperValue(Network):
    """v_θ: the tower, a 1×1 filter, a dense layer and one unit. It knows only its own komi."""

    outputs = ("value",)

    def __init__(self, description: Description) -> None:
        super().__init__(description)
        self.tower = tower(VALUE_PLANES, description)
        self.head = nn.Conv2d(description.channels, 1, 1)
        self.dense = nn.Linear(description.size**2, DENSE)
        self.unit = nn.Linear(DENSE, 1)

    def forward(self, planes: Tensor, komi: Tensor) -> Outputs:
        points = self.head(
            self.tower(unpack(planes, VALUE_PLANES, self.head.weight.dtype))
        ).flatten(1)
        return {"value": self.unit(self.dense(points).relu()).squeeze(1).float()}


def paper_network(description: Description) -> Network:
    return PaperValue(description) if description.has_value else PaperPolicy(description)
