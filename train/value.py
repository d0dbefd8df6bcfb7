"""The value network v_θ: squared error on the results of self-play.

A `residual` one starts as the supervised policy. It also learns who will own each point, sees
varied komi, and keeps its policy head alive, so that one pass gives the search priors and value.
Some expert positions join each batch, since self-play has few games and poor openings.
"""

from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from alphago.networks.backends import open_evaluator
from alphago.networks.network import Network
from alphago.networks.patterns import Patterns
from alphago.networks.planes import legal
from alphago.networks.weights import read_description, read_weights
from alphago.records.positions import Positions, Sample
from alphago.records.table import Split
from alphago.run.folder import Run

from .inputs import expert_order, read_splits, starting_network
from .loop import fit
from .losses import among, tanh_loss
from .task import Arrays, Batch, Figures, Share, Shuffled, Task, joined

ROLLOUTS = 100
POINTS_TO_ROLL_OUT = 160_000


def value_arrays(sample: Sample) -> Arrays:
    planes, komi = sample.encode()
    return {"planes": planes, "komi": komi, "z": sample.results(), "ownership": sample.ownership()}


def with_varied_komi(arrays: Arrays, spread: float, random: np.random.Generator) -> Arrays:
    """Relabel half of the positions for another komi. The policies never saw it, so z is exact."""
    count = len(arrays["komi"])
    change = np.round(2 * random.normal(0, spread, count)) / 2 * random.integers(2, size=count)
    komi = (arrays["komi"] + change).astype(np.float32)
    return arrays | {"komi": komi, "z": np.sign(arrays["ownership"].sum(1) + komi)}


class Valuation(Task):
    model: Network

    def __init__(self, run: Run, network: Network, splits: dict[Split, Positions]) -> None:
        super().__init__(network)
        config = run.config
        self.run, self.settings, self.splits = run, config.value, splits
        self.is_residual = network.description.architecture == "residual"
        if not config.value.ownership:
            network.forget_ownership()
        self.order = Shuffled(splits[Split.TRAIN], config.value.batch, config.seed)
        self.teacher, self.experts = None, None
        if network.description.has_policy:
            teacher = read_weights(config.value.start_path or run.weights("policy"))
            self.teacher = open_evaluator(teacher, config.size, config.device)
            if run.summary("data"):
                self.experts = expert_order(run, int(config.value.experts * config.value.batch))

    def draw(self, step: int, share: Share) -> Arrays:
        arrays = value_arrays(self.order.draw(step, Share()))
        if self.is_residual:
            random = np.random.default_rng([self.run.config.seed, 5, step])
            arrays = with_varied_komi(arrays, self.settings.komi_spread, random)
        arrays = {name: np.ascontiguousarray(array[share.rows]) for name, array in arrays.items()}
        if self.experts:
            arrays = joined(arrays, value_arrays(self.experts.draw(step, share)))
        if self.teacher:
            arrays["teacher"] = self.teacher(arrays["planes"], arrays["komi"]).logits
            arrays["allowed"] = legal(arrays["planes"])
        return arrays

    def forward(self, batch: Batch) -> Figures:
        logits, value, ownership = self.model(batch["planes"], batch["komi"])
        is_known = ~batch["z"].isnan()
        loss = error = ((value.tanh() - batch["z"].nan_to_num()).square() * is_known).mean()
        figures = {"error": error}
        if self.is_residual:
            figures["ownership"] = tanh_loss(ownership, batch["ownership"])
            loss = loss + self.settings.ownership * figures["ownership"]
        if "teacher" in batch:
            taught = among(batch["teacher"], batch["allowed"]).softmax(1)
            entropy = torch.special.entr(taught).sum(1).mean()
            figures["drift"] = cross_entropy(among(logits, batch["allowed"]), taught) - entropy
            loss = loss + self.settings.policy * figures["drift"]
        return {"loss": loss} | figures

    def measure(self, split: Split) -> dict[str, float]:
        positions = self.splits[split]
        figures = self.average(positions, split, value_arrays)
        if split == Split.TEST and len(positions) and self.run.summary("rollout"):
            figures |= self._against_rollouts(positions)
        return figures

    @torch.no_grad()
    def _against_rollouts(self, positions: Positions) -> dict[str, float]:
        """The errors of the network and of the mean of 100 rollouts, on the same positions."""
        sample = positions.draw(
            positions.spread(POINTS_TO_ROLL_OUT * 81 // positions.table.size**4)
        )
        policy = Patterns(read_weights(self.run.weights("rollout"))).fast_rollout
        means = sample.rolled_out(policy, ROLLOUTS)
        return {
            "compared_positions": len(means),
            "compared_error": float(self(self.on_device(value_arrays(sample)))["error"]),
            "rollout_error": float(np.mean((means - sample.results()) ** 2)),
        }


def train(run: Run) -> dict[str, Any]:
    """Train `RUN/value` on `RUN/selfplay`, and return its summary."""
    settings = run.config.value
    from_policy = not settings.start and run.config.network.architecture == "residual"

    def make_task() -> Task:
        start = run.weights("policy") if from_policy else settings.start_path
        has_policy = bool(start and settings.policy and read_description(start).has_policy)
        network = starting_network(run, start, has_policy=has_policy, has_value=True)
        return Valuation(run, network, read_splits(run, "selfplay"))

    return fit(
        run, "value", settings, ["selfplay", "policy"] if from_policy else ["selfplay"], make_task
    )
