"""What a network can be taught. A head names an output, and brings its target and its loss."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from alphago.datasets.positions import Sample
from alphago.networks.evaluator import Evaluator
from alphago.networks.network import NEVER, Outputs
from alphago.networks.planes import legal

Arrays = dict[str, NDArray[Any]]
Batch = dict[str, Tensor]
Figures = dict[str, Tensor]


class Head:
    name: str
    """Of its loss in the logs, and of the key that gives its weight in a stage's settings."""
    output: str
    """Which of the network's outputs it judges."""

    def targets(self, sample: Sample) -> Arrays:
        """What it needs in a batch, under names of its own."""
        raise NotImplementedError

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        raise NotImplementedError

    def measures(self, outputs: Outputs, batch: Batch) -> Figures:
        """What else to log."""
        return {}


class Policy(Head):
    """−π · log p, where π is the search's policy, or certain of the expert's move."""

    name = output = "policy"

    def targets(self, sample: Sample) -> Arrays:
        pi = sample.policies()  # Under other rules, an expert's move may repeat a position.
        return {"pi": pi, "allowed": legal(sample.inputs[0]) | (pi[:, :-1] > 0)}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return cross_entropy(among(outputs["policy"], batch["allowed"]), batch["pi"])

    def measures(self, outputs: Outputs, batch: Batch) -> Figures:
        agrees = among(outputs["policy"], batch["allowed"]).argmax(1) == batch["pi"].argmax(1)
        return {"top1": agrees.float().mean()}


class Lookahead(Head):
    """The cross-entropy of the three moves that follow. Passes are left out.

    Their logits are fixed cosine mixtures of the channels, so this head has no weights to store.
    """

    name, output = "lookahead", "trunk"

    def targets(self, sample: Sample) -> Arrays:
        return {"next_moves": sample.next_moves(3)}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        output = outputs["trunk"]
        moves, channels, points = batch["next_moves"], output.shape[1], output.shape[2] ** 2
        phases = (torch.arange(channels, device=output.device) + 0.5) * torch.pi / channels
        waves = torch.outer(phases, torch.arange(moves.shape[1], device=output.device) + 1).cos()
        logits = (output.permute(0, 2, 3, 1) @ (2 * waves / channels**0.5)).flatten(1, 2)
        return cross_entropy(logits.float(), moves, ignore_index=points, reduction="none").mean()


class Value(Head):
    """The cross-entropy of the result z."""

    name = output = "value"

    def targets(self, sample: Sample) -> Arrays:
        return {"z": sample.values()}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return tanh_loss(outputs["value"], batch["z"])

    def measures(self, outputs: Outputs, batch: Batch) -> Figures:
        """A unit counts as dead if no position of the batch wakes it."""
        if "hidden" not in outputs:
            return {}
        return {"dead_units": (outputs["hidden"].amax(0) <= 0).float().mean()}


class Score(Head):
    """The negative log likelihood of the final lead, by a law with long tails."""

    name = output = "score"

    def targets(self, sample: Sample) -> Arrays:
        return {"lead": sample.leads()}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        error, spread = outputs["score"] - batch["lead"], outputs["spread"]
        return ((error.square() + 1).sqrt() / spread + spread.log()).mean()

    def measures(self, outputs: Outputs, batch: Batch) -> Figures:
        return {"lead_error": (outputs["score"] - batch["lead"]).abs().mean()}


class Ownership(Head):
    """The cross-entropy of who had each point at the end."""

    name = output = "ownership"

    def targets(self, sample: Sample) -> Arrays:
        return {"owners": sample.ownership()}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return tanh_loss(outputs["ownership"], batch["owners"])


class Drift(Head):
    """The Kullback-Leibler divergence of the policy from a teacher's."""

    name, output = "drift", "policy"

    def __init__(self, teacher: Evaluator) -> None:
        self._teacher = teacher

    def targets(self, sample: Sample) -> Arrays:
        return {"teacher": self._teacher(*sample.inputs).logits, "legal": legal(sample.inputs[0])}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        taught = among(batch["teacher"], batch["legal"]).softmax(1)
        entropy = taught.xlogy(taught).sum(1).mean().neg()
        return cross_entropy(among(outputs["policy"], batch["legal"]), taught) - entropy


AUXILIARY = (Lookahead(), Value(), Score(), Ownership())
"""The heads that any stage teaches whose settings have a weight under their name."""


def among(logits: Tensor, allowed: Tensor) -> Tensor:
    """Logits [N, points + 1] with only the `allowed` points, and pass, left in play."""
    return logits.masked_fill(~pad(allowed, (0, 1), value=True), NEVER)


def tanh_loss(before_tanh: Tensor, target: Tensor) -> Tensor:
    """The cross-entropy of a target from -1 to 1. Unlike a squared error, it never saturates.

    A target of NaN is unknown, and costs nothing.
    """
    chance = (target.nan_to_num() + 1) / 2  # (tanh x + 1) / 2 is the sigmoid of 2x.
    return binary_cross_entropy_with_logits(2 * before_tanh, chance, (~target.isnan()).float())
