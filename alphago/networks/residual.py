"""The default network: a residual trunk with global pooling, and its heads.

It has no weights for particular points, so it plays on any board. Filters are normalised instead
of activations, so a position's outputs never depend on its batch: training on several devices
gives the same weights as on one, and REINFORCE learns the very policy that played.
`core/kernels/residual_network.cpp` computes the same function for inference.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, layer_norm, max_pool2d, pad

from alphago.networks.core_trunk import CoreTrunk, core_computes
from alphago.networks.folding import EPSILON
from alphago.networks.judging import HIDDEN, Judge, judge_without_score
from alphago.networks.network import Network, Outputs, unpack
from alphago.networks.planes import POLICY_PLANES
from alphago.networks.weights import Description, Tensors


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
        shape, count = self.weight.shape, self.weight[0].numel()
        unit = layer_norm(self.weight.permute(0, 2, 3, 1), (3, 3, shape[1]), eps=EPSILON / count)
        return unit.mul(self.gain.view(-1, 1, 1, 1) / count**0.5).permute(0, 3, 1, 2)

    def forward(self, features: Tensor) -> Tensor:
        return conv2d(features, self.filters(), self.bias, padding=1)


def pool(features: Tensor) -> Tensor:
    """[N, 2 × channels]: the mean and the maximum of each channel over the board."""
    if torch.compiler.is_exporting():  # A pooling's window cannot follow the size of the board.
        largest = features.amax((2, 3))
    else:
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
        inner = self.first(trunk)
        if self.pooling:
            inner += self.pooling(pool(trunk))[:, :, None, None]
        out: Tensor = self.second(inner.relu_()).add_(trunk).relu_()
        return out


class Residual(Network):
    """Policy, value, score and ownership from one trunk."""

    outputs: tuple[str, ...] = ("policy", "value", "ownership", "trunk", "hidden")
    trains_in_core = True

    def __init__(self, description: Description) -> None:
        super().__init__(description)
        channels = description.channels
        self.stem = Convolution(POLICY_PLANES, channels, gain=2.5)
        self.blocks = nn.Sequential(
            *(Block(channels, i % 3 == 1) for i in range(description.blocks))
        )
        self.points = nn.Linear(channels, 2)  # A move's logit, and the point's owner.
        if description.has_score:
            self.judge = Judge(2 * channels)
            self.outputs = (*self.outputs, "score", "spread")
        else:
            self.hidden, self.verdict = nn.Linear(2 * channels + 2, HIDDEN), nn.Linear(HIDDEN, 2)

    def forward(self, planes: Tensor, komi: Tensor) -> Outputs:
        trunk, pooled = self.trunk(unpack(planes, POLICY_PLANES, self.stem.bias.dtype))
        moves, ownership = self.points(trunk.permute(0, 2, 3, 1)).flatten(1, 2).unbind(-1)
        judged: Outputs
        if self.description.has_score:
            judged = self.judge(pooled, ownership, komi)
        else:
            judged = judge_without_score(self.hidden, self.verdict, pooled, ownership, komi)
        policy = torch.cat([moves, judged.pop("pass")], 1).float()
        return judged | {"policy": policy, "ownership": ownership.float(), "trunk": trunk}

    def trunk(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """[N, channels, size, size], and the same pooled."""
        if not (self.trains_in_core and core_computes(planes)):
            trunk = self.blocks(self.stem(planes).relu_())
            return trunk, pool(trunk)
        layers = [layer for layer in self.modules() if isinstance(layer, Convolution)]
        poolings = {
            2 * i + 1: b.pooling
            for i, b in enumerate(self.blocks)
            if isinstance(b.pooling, nn.Linear)
        }
        weights = [x for layer in layers for x in (layer.filters(), layer.bias)]
        weights += [x for pooling in poolings.values() for x in (pooling.weight, pooling.bias)]
        trunk, pooled = CoreTrunk.apply(planes, list(poolings), *weights)  # type: ignore[no-untyped-call]
        return trunk, pooled

    @torch.no_grad()
    def inherit(self, tensors: Tensors) -> None:
        """New channels are read by nothing yet, and new blocks add nothing yet.

        So the policy and the ownership stay as they were. The judge is kept only if it fits.
        """
        old = len(tensors["stem.bias"])
        for name, layer in self.named_modules():
            given = {
                key: torch.tensor(tensors[f"{name}.{key}"])
                for key in ("weight", "gain", "bias")
                if f"{name}.{key}" in tensors
            }
            if isinstance(layer, Convolution) and given:
                filters = given["weight"] - given["weight"].mean((1, 2, 3), keepdim=True)
                layer.weight[:old] = pad(
                    filters, (0, 0, 0, 0, 0, layer.weight.shape[1] - filters.shape[1])
                )
                layer.gain[:old], layer.bias[:old] = given["gain"], given["bias"]
                layer.weight[old:] *= filters.square().sum((1, 2, 3)).mean().sqrt()
            elif isinstance(layer, Convolution) and name.endswith("second"):
                layer.gain.zero_()
            elif isinstance(layer, nn.Linear) and given and name.endswith(("pooling", "points")):
                parts, rows = given["weight"].shape[1] // old, len(given["bias"])
                layer.weight.zero_().view(len(layer.bias), parts, -1)[:rows, :, :old] = given[
                    "weight"
                ].view(rows, parts, old)
                layer.bias[:rows] = given["bias"]
            elif isinstance(layer, nn.Linear) and given and old == self.description.channels:
                layer.load_state_dict(given)

    def sharpen(self, temperature: float) -> None:
        self.points.weight.data[0] /= temperature
        self.points.bias.data[0] /= temperature

    def forget_ownership(self) -> None:
        self.points.weight.data[1] = 0
        self.points.bias.data[1] = 0

    def fold(self) -> None:
        self.trains_in_core = False
        for layer in self.modules():
            if isinstance(layer, Convolution):
                layer.weight.data, layer.is_folded = layer.filters().detach(), True
