"""The head that judges a position: its lead, the spread of that, and its value.

All three start from a count of the ownership head, so that komi, a handicap and a lead of any size
mean the right thing without being seen in training. The hidden layer only corrects that count.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, leaky_relu

from alphago.networks.network import Outputs

HIDDEN = 64
POINTS_PER_UNIT = 10
FACTS = 4
LEAK = 0.1


class Judge(nn.Module):
    """Pooled features are large and all positive, so a step moves a unit that reads them for every
    position at once, and a ReLU that it takes below zero never returns. These are normalised first,
    and the units leak.
    """

    def __init__(self, pooled: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(pooled + FACTS, HIDDEN)
        self.out = nn.Linear(HIDDEN, 4)
        self.passing = nn.Linear(pooled + FACTS, 1)
        for parameter in (*self.out.parameters(), self.passing.weight):
            nn.init.zeros_(parameter)
        nn.init.constant_(self.passing.bias, -4)

    def forward(self, pooled: Tensor, ownership: Tensor, komi: Tensor) -> Outputs:
        owners = ownership.detach().float().tanh()
        counted = komi + owners.sum(1)
        unsettled = (1 + (1 - owners.square()).sum(1)).sqrt()
        size = torch.ones_like(owners).sum(1).sqrt()
        facts = [(counted / unsettled).asinh(), (komi / POINTS_PER_UNIT).asinh()]
        facts += [unsettled / POINTS_PER_UNIT, size / POINTS_PER_UNIT]
        seen = torch.cat(
            [layer_norm(pooled, pooled.shape[1:]), torch.stack(facts, 1).to(pooled)], 1
        )
        hidden = self.hidden(seen)
        correction, spread, gain, offset = self.out(leaky_relu(hidden, LEAK)).float().unbind(1)
        lead = counted + unsettled * correction
        return {
            "pass": self.passing(seen),
            "score": lead,
            "spread": unsettled * _factor(spread),
            "value": (lead.detach() / unsettled).asinh() * _factor(gain) + offset,
            "hidden": hidden,
        }


def _factor(x: Tensor) -> Tensor:
    """1 at 0, and always within a factor of about 7 of that."""
    return (2 * (x / 2).tanh()).exp()


def judge_without_score(
    hidden: nn.Linear, last: nn.Linear, pooled: Tensor, ownership: Tensor, komi: Tensor
) -> Outputs:
    """The head of weights in format 1. A pass and the value share its ReLUs."""
    lead = komi + ownership.detach().float().clamp(-1, 1).sum(1)
    units = hidden(
        torch.cat([pooled, torch.stack([komi, lead], 1).to(pooled) / POINTS_PER_UNIT], 1)
    )
    passing, value = last(units.relu()).unbind(1)
    return {"pass": passing[:, None], "value": value.float(), "hidden": units}
