"""The one learner: positions from some sources teach some heads, each with its weight."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import torch

from alphago.datasets.epochs import Shuffled
from alphago.datasets.positions import Positions, Sample
from alphago.datasets.table import Split
from alphago.networks.heads import AUXILIARY, Arrays, Batch, Figures, Head
from alphago.networks.network import Network, build_network
from alphago.networks.own import OwnHeads
from alphago.networks.weights import Weights
from alphago.run.settings import Settings
from alphago.train.task import Share, Task


def weights_in(settings: Settings, *own: Head) -> dict[Head, float]:
    """The auxiliary heads that a stage's settings have a key for, with their weights.

    A stage's `own` head takes the place of the one of the same name.
    """
    heads = {head.name: head for head in (*AUXILIARY, *own)}
    return {
        head: getattr(settings, name) for name, head in heads.items() if hasattr(settings, name)
    }


class Learner(Task):
    """Descends Σ weight · loss over the heads whose outputs the network has.

    Each source adds its rows to a batch. A head of weight 0 is only logged. On the held-out sides
    of `splits`, the same loss is measured. `own_heads` names further losses of the user's.
    """

    has_fixed_shapes = True
    model: Network
    extras: OwnHeads

    def __init__(
        self,
        start: Weights,
        sources: Sequence[Shuffled],
        weights: Mapping[Head, float],
        splits: Mapping[Split, Positions] | None = None,
        own_heads: str = "",
    ) -> None:
        super().__init__(build_network(start.description, start.tensors))
        self.sources, self.splits = sources, splits or {}
        self.heads = {head: x for head, x in weights.items() if head.output in self.model.outputs}
        self.extras = OwnHeads(own_heads, start.description)
        if not any(x for head, x in self.heads.items() if head.output == "ownership"):
            self.model.forget_ownership()

    def draw(self, step: int, share: Share) -> Arrays:
        parts = [arrays_of(each.draw(step).part(share.rows), self.heads) for each in self.sources]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def forward(self, batch: Batch) -> Figures:
        outputs = self.model(batch["planes"], batch["komi"])
        figures = {"loss": torch.zeros_like(batch["komi"][0])}
        for head in self.heads:
            loss = head.loss(outputs, batch)
            figures["loss"] = figures["loss"] + self.heads[head] * loss
            figures |= head.measures(outputs, batch) | {head.name: loss}
        for name, loss in (self.extras(outputs, batch) if self.extras.losses else {}).items():
            figures |= {name: loss, "loss": figures["loss"] + loss}
        return figures

    def figures_of(self, sample: Sample) -> Figures:
        return self.forward(self.on_device(arrays_of(sample, self.heads)))

    def measure(self, split: Split) -> dict[str, float]:
        return self.average(self.splits[split], split, self.figures_of) if self.splits else {}


def arrays_of(sample: Sample, heads: Collection[Head]) -> Arrays:
    """The network's inputs, and the targets of these heads."""
    arrays: Arrays = dict(zip(("planes", "komi"), sample.inputs, strict=True))
    for head in heads:
        arrays |= head.targets(sample)
    return arrays
