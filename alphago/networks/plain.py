"""A source's networks as one ordinary torch module, for research and for export."""

import torch
from torch import Tensor, nn

from alphago.networks.heads import among
from alphago.networks.network import Network, Outputs, build_network
from alphago.networks.planes import VALUE_PLANES
from alphago.networks.sources import Part, Source
from alphago.networks.weights import read_weights

USUAL_KOMI = 7.5
LEGAL = slice(36, 44)
"""The planes of liberties after a move, one of which is set wherever it is legal."""


class PlainNetwork(nn.Module):
    """Maps planes [N, 49, size, size] to a dict, all for the side to move.

    policy     [N, points + 1]  logits, with pass last, and very low where a move is illegal
    value      [N]              from -1 to 1
    score      [N]              the expected lead in points
    ownership  [N, points]      from -1 to 1

    `komi` [N] is in the mover's favour, and by default 7.5 for White. What a source has no weights
    for is left out.
    """

    def __init__(self, source: Source) -> None:
        super().__init__()
        parts: list[Part] = [part for part in ("priors", "value") if part in source.parts]
        paths = dict.fromkeys(source.path(part) for part in parts or ["priors"])
        self.networks = nn.ModuleList()
        with torch.random.fork_rng(devices=[]):
            for weights in map(read_weights, paths):
                network: Network = build_network(weights.description, weights.tensors)
                network.trains_in_core = False
                self.networks.append(network)

    def forward(self, planes: Tensor, komi: Tensor | None = None) -> Outputs:
        if komi is None:
            komi = USUAL_KOMI * (1 - 2 * planes[:, VALUE_PLANES - 1, 0, 0].float())
        each: list[Outputs] = [network(planes.float(), komi.float()) for network in self.networks]
        found: Outputs = {
            name: each[-1][name].tanh() for name in ("value", "ownership") if name in each[-1]
        }
        if "ownership" in found:
            found["score"] = each[-1].get("score", komi + found["ownership"].sum(1))
        if "policy" in each[0]:  # Training leaves the logits of illegal moves to chance.
            found["policy"] = among(each[0]["policy"], planes[:, LEGAL].flatten(2).amax(1) > 0)
        return {
            name: found[name] for name in ("policy", "value", "score", "ownership") if name in found
        }
