"""What a stage gives the shared loop: a model, batches, and a loss."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from alphago.datasets.positions import Positions, Sample
from alphago.datasets.table import Split
from alphago.networks.heads import Arrays, Batch, Figures
from alphago.networks.network import Model

MOST_POSITIONS = {Split.VALIDATION: 2_048, Split.TEST: 50_000}
"""How many positions a stage measures on: at each checkpoint, and once at its end."""


def as_tensors(arrays: Arrays) -> Batch:
    """Planes stay packed, as int64, and the network unpacks them on its device."""
    signed = {name: a.view(np.int64) if a.dtype == np.uint64 else a for name, a in arrays.items()}
    return {name: torch.from_numpy(array) for name, array in signed.items()}


class Share(NamedTuple):
    """Which part of each batch this process takes."""

    rank: int = 0
    of: int = 1

    @property
    def rows(self) -> slice:
        return slice(self.rank, None, self.of)


class Task(nn.Module):
    """One stage's learning problem.

    A batch is a function of the seed and the step alone. So a step number is all the random state
    and the place in the data that a checkpoint needs.
    """

    draws_ahead = True
    """Whether batches may be drawn before the steps that precede them are taken."""
    has_fixed_shapes = False
    """Whether every batch has the same shapes, so that its pass can be captured."""
    micro_batch = 2**31
    """The most rows of a batch to hold activations for at once."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.extras = nn.ModuleList()
        """What learns beside the model, and is kept in its state but not in its weights."""

    def draw(self, step: int, share: Share) -> Arrays:
        """This process's part of a step's batch. It may be called on another thread."""
        raise NotImplementedError

    def forward(self, batch: Batch) -> Figures:
        """The `loss` to descend, and any other figures to log, as means over the batch."""
        raise NotImplementedError

    def measure(self, split: Split) -> dict[str, float]:
        """Figures on games that were not trained on."""
        return {}

    def on_device(self, arrays: Arrays) -> Batch:
        device = next(self.parameters()).device
        return {name: tensor.to(device) for name, tensor in as_tensors(arrays).items()}

    @torch.no_grad()
    def average(
        self, positions: Positions, split: Split, figures: Callable[[Sample], Figures]
    ) -> dict[str, float]:
        """The mean of each figure over some of the positions, and how many they were."""
        indices = positions.spread(MOST_POSITIONS[split])
        totals: dict[str, float] = defaultdict(float)
        self.eval()
        for sample in positions.in_batches(indices):
            for name, figure in figures(sample).items():
                totals[name] += float(figure) * len(sample.indices) / len(indices)
        self.train()
        return totals | {"positions": len(indices)}
