"""The interface that every architecture stands behind."""

from dataclasses import replace
from pkgutil import resolve_name

import numpy as np
import torch
from torch import Tensor, nn

from alphago.errors import AlphaGoError
from alphago.networks.planes import Planes
from alphago.networks.weights import Description, Tensors, Weights
from alphago.run.architectures import architecture_of

NEVER = -1e4
"""The logit of a move that is not to be played. It is finite even in half precision."""


Outputs = dict[str, Tensor]
"""By name, all for the side to move. A network leaves out what it has no head for.

policy     [N, points + 1]  logits, with pass last
value      [N]              before the tanh
score      [N]              the expected lead, in points
spread     [N]              how far from that the game is likely to end
hidden     [N, units]       of the value head, before their activation
ownership  [N, points]      before the tanh
trunk      [N, channels, size, size]
"""


class Model(nn.Module):
    """A torch module that knows how to be a weights file."""

    is_sparse = False
    """Whether most of its weights get no gradient in a step."""
    trains_in_core = False
    """Whether the core computes its layers in fp32 on a CPU, and does so quicker than torch."""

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

    outputs: tuple[str, ...]
    """The names of what `forward` returns."""
    is_channels_last = True

    def forward(self, planes: Tensor, komi: Tensor) -> Outputs:
        raise NotImplementedError

    def sharpen(self, temperature: float) -> None:
        """Divide the logits of the moves by a temperature, for good."""
        raise NotImplementedError

    def forget_ownership(self) -> None:
        """Make the ownership 0 everywhere, where it stays for as long as no loss asks for it.

        The value reads its sum. Left untaught, that drifts with the trunk and misleads the value.
        """

    def inherit(self, tensors: Tensors) -> None:
        """Take over from a network that is no larger, and may lack a head."""
        raise AlphaGoError(f"a `{self.description.architecture}` network cannot grow")

    def fold(self) -> None:
        """Do once whatever each pass would repeat. The network can then no longer be trained."""


def build_network(description: Description, tensors: Tensors | None = None) -> Network:
    """Make the network, on the CPU, with these tensors or else with fresh ones."""
    architecture = architecture_of(description.architecture)
    assert architecture
    network: Network = resolve_name(architecture.maker)(description)
    if tensors is not None:
        try:
            network.load_state_dict({name: torch.tensor(array) for name, array in tensors.items()})
        except RuntimeError as error:
            raise AlphaGoError(f"the weights do not fit their architecture: {error}") from None
    if network.is_channels_last:
        network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    return network


def as_tensor(planes: Planes) -> Tensor:
    """Packed planes as int64, because torch does little with uint64."""
    return torch.from_numpy(planes.view(np.int64))


def unpack(planes: Tensor, count: int, dtype: torch.dtype) -> Tensor:
    """[N, count, size, size] in channels-last order. Unpacking here keeps transfers small."""
    if planes.is_floating_point():  # Unpacked already, as the public interface has them.
        return planes[:, :count].to(dtype)
    octets = planes.unsqueeze(-1).view(torch.uint8)[..., : (count + 7) // 8]
    shifts = torch.arange(8, device=planes.device)
    table = (torch.arange(256, device=planes.device)[:, None] >> shifts & 1).to(dtype)
    bits = nn.functional.embedding(octets.int(), table).flatten(-2)
    return bits[..., :count].permute(0, 3, 1, 2)
