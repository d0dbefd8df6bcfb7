"""The user's own torch modules, as networks and further heads. docs/research.md has the rules."""

import inspect
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from alphago.errors import AlphaGoError
from alphago.imports import import_allowed
from alphago.networks.judging import Judge
from alphago.networks.network import Network, Outputs, unpack
from alphago.networks.planes import VALUE_PLANES
from alphago.networks.residual import pool
from alphago.networks.weights import Description


def _make(name: str, description: Description) -> Any:
    """A class is given those of these arguments that it names. A function stays as it is."""
    found = import_allowed(name)
    if not isinstance(found, type):
        return found
    if not issubclass(found, nn.Module):
        raise AlphaGoError(f"{name} is not a torch.nn.Module")
    offered = {"planes": VALUE_PLANES} | {
        k: getattr(description, k) for k in ("size", "blocks", "channels")
    }
    signature = inspect.signature(found)
    try:
        given = signature.bind(**{k: x for k, x in offered.items() if k in signature.parameters})
    except TypeError as error:
        raise AlphaGoError(f"{name}: {error}. It can be given {', '.join(offered)}") from None
    return found(**given.arguments)


class Own(Network):
    """A module that gives only a trunk gets our heads. One that gives `policy` brings its own."""

    is_channels_last = False
    temperature: Tensor

    def __init__(self, description: Description) -> None:
        super().__init__(description)
        self.net = _make(description.architecture, description)
        if not isinstance(self.net, nn.Module):
            raise AlphaGoError(f"{description.architecture} is not a class of torch.nn.Module")
        self.register_buffer("temperature", torch.ones(()))
        self._takes_komi = "komi" in inspect.signature(self.net.forward).parameters
        size = description.size
        blank = torch.zeros(2, VALUE_PLANES, size, size), torch.zeros(2)
        self.eval()
        given = self._of_the_net(*blank)
        self._check(given)
        self._has_our_heads = "policy" not in given
        if self._has_our_heads:
            channels = given["trunk"].shape[1]
            self.points, self.judge = nn.Linear(channels, 2), Judge(2 * channels)
        self.outputs = tuple(self(*blank))
        self.train()

    def forward(self, planes: Tensor, komi: Tensor) -> Outputs:
        dtype = self.temperature.dtype
        outputs = self._of_the_net(unpack(planes, VALUE_PLANES, dtype).contiguous(), komi.to(dtype))
        if self._has_our_heads:
            trunk = outputs["trunk"]
            moves, ownership = self.points(trunk.permute(0, 2, 3, 1)).flatten(1, 2).unbind(-1)
            judged = self.judge(pool(trunk), ownership, komi)
            outputs = (
                judged
                | {"policy": torch.cat([moves, judged["pass"]], 1), "ownership": ownership}
                | outputs
            )
        if "score" in outputs:
            outputs.setdefault("spread", torch.full_like(komi, self.description.size))
        outputs["policy"] = outputs["policy"] / self.temperature
        return {name: x if name == "trunk" else x.float() for name, x in outputs.items()}

    def sharpen(self, temperature: float) -> None:
        self.temperature *= temperature

    def _of_the_net(self, planes: Tensor, komi: Tensor) -> Outputs:
        given = self.net(planes, komi=komi) if self._takes_komi else self.net(planes)
        return dict(given) if isinstance(given, dict) else {"trunk": given}

    def _check(self, given: Outputs) -> None:
        name, size = self.description.architecture, self.description.size
        if not (
            given.keys() >= {"policy", "value"} or ("trunk" in given and "policy" not in given)
        ):
            raise AlphaGoError(f"{name} must return a trunk, or a dict with policy and value")
        shapes = {"policy": (size**2 + 1,), "value": (), "score": (), "ownership": (size**2,)}
        for key, x in given.items():
            found = tuple(getattr(x, "shape", ()))[1:]
            wanted = (*found[:1], size, size) if key == "trunk" else shapes.get(key, found)
            if found != wanted:
                raise AlphaGoError(
                    f"{name}: each row of {key} has the shape {found}, and should have {wanted}"
                )


class OwnHeads(nn.ModuleList):
    """Each maps the network's outputs and a batch to a loss. Those that are modules learn too."""

    def __init__(self, names: str, description: Description) -> None:
        self.losses: dict[str, Callable[..., Tensor]] = {
            name.rpartition(":")[2]: _make(name, description)
            for name in filter(None, names.split(","))
        }
        super().__init__(each for each in self.losses.values() if isinstance(each, nn.Module))

    def forward(self, outputs: Outputs, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """They see the batch as `alphago.Positions` gives it."""
        names = {"pi": "policy", "z": "value", "lead": "score", "owners": "ownership"}
        seen = {new: batch[old] for old, new in names.items() if old in batch}
        seen |= {
            "planes": unpack(batch["planes"], VALUE_PLANES, torch.float32),
            "komi": batch["komi"],
        }
        return {name: loss(outputs, seen) for name, loss in self.losses.items()}
