"""A running mean of a learner's weights, which plays better than any one step's.

A step that shifts each point's ownership by a hundredth shifts a 19×19 lead by over three points.
"""

import torch

from alphago.networks.network import Model
from alphago.networks.weights import Weights


class RunningMean:
    """Goes on from `start`, and remembers about so many `steps`. With 1 it is the last step's."""

    def __init__(self, model: Model, start: Weights, steps: int) -> None:
        self._model, self._share = model, 1 / steps
        self._latest = {
            n: x for n, x in model.state_dict().items() if x.is_floating_point() and steps > 1
        }
        self._means = {
            name: torch.tensor(start.tensors[name]).to(tensor)
            for name, tensor in self._latest.items()
        }

    def update(self) -> None:
        if self._means:
            torch._foreach_lerp_([*self._means.values()], [*self._latest.values()], self._share)

    def weights(self, step: int) -> Weights:
        tensors = {name: mean.cpu().numpy().copy() for name, mean in self._means.items()}
        last = self._model.weights(step)
        return Weights(last.description, last.tensors | tensors)
