"""The interface that both architectures stand behind."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from alphago.networks.planes import Planes
from alphago.networks.weights import Description, Weights

NEVER = -1e4
"""The logit of a move that is not to be played. It is finite even in half precision."""


class Outputs(NamedTuple):
    """All for the side to move. A network gives zeros for what it has no head for."""

    logits: Tensor
    """[N, points + 1], with pass last."""
    value: Tensor
    """[N], before the tanh."""
    ownership: Tensor
    """[N, points], before the tanh."""


class Model(nn.Module):
    """A torch module that knows how to be a weights file."""

    def __init__(self, description: Description) -> None:
        super().__init__()
        self.description = description

    def weights(self, step: int = 0) -> Weights:
        """A copy of the weights as they are now."""
        state = self.state_dict()
        tensors = {name: tensor.cpu().numpy().copy() for name, tensor in state.items()}
        return Weights(replace(self.description, step=step), tensors)


class Network(Model):
    """Maps packed planes [N, size, size] and the komi [N] in the mover's favour to Outputs."""

    def forward(self, planes: Tensor, komi: Tensor) -> Outputs:
        raise NotImplementedError

    def sharpen(self, temperature: float) -> None:
        """Divide the logits of the moves by a temperature, for good."""
        raise NotImplementedError

    def forget_ownership(self) -> None:
        """Make the ownership 0 everywhere, where it stays for as long as no loss asks for it.

        The value reads its sum. Left untaught, that drifts with the trunk and misleads the value.
        """


def as_tensor(planes: Planes) -> Tensor:
    """Packed planes as int64, because torch does little with uint64."""
    return torch.from_numpy(planes.view(np.int64))


def unpack(planes: Tensor, count: int, dtype: torch.dtype) -> Tensor:
    """[N, count, size, size] in channels-last order. Unpacking here keeps transfers small."""
    octets = planes.unsqueeze(-1).view(torch.uint8)[..., : (count + 7) // 8]
    shifts = torch.arange(8, device=planes.device)
    table = (torch.arange(256, device=planes.device)[:, None] >> shifts & 1).to(dtype)
    bits = nn.functional.embedding(octets.int(), table).flatten(-2)
    return bits[..., :count].permute(0, 3, 1, 2)
