"""The value network v_θ: squared error on the results of self-play.

Δθ ∝ ∂ v_θ(s) / ∂θ · (z − v_θ(s))

A network with every head starts as the supervised policy. It also learns who will own each point,
sees varied komi, and keeps its policy head alive, so that one pass gives the search priors and
value. Some expert positions join each batch, since self-play has few games and poor openings.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from alphago.datasets.epochs import Shuffled
from alphago.datasets.table import Split
from alphago.networks.backends import open_evaluator
from alphago.networks.heads import Batch, Drift, Value
from alphago.networks.network import Outputs
from alphago.networks.patterns import Patterns
from alphago.networks.starting import weights_to_train
from alphago.networks.weights import read_description, read_weights
from alphago.run.architectures import has_every_head
from alphago.run.folder import Run
from alphago.train.inputs import expert_positions, judge_endings, read_splits
from alphago.train.learner import Learner, weights_in
from alphago.train.loop import fit

ROLLOUTS = 100
POINTS_TO_ROLL_OUT = 160_000


class SquaredError(Value):
    """(z − v_θ(s))², where the result is known."""

    name = "error"

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return (
            (outputs["value"].tanh() - batch["z"].nan_to_num()).square() * ~batch["z"].isnan()
        ).mean()


def learner(run: Run, start: Path | None) -> Learner:
    config, settings, splits = run.config, run.config.value, read_splits(run, "selfplay")
    has_policy = bool(start and settings.policy and read_description(start).has_policy)
    network = weights_to_train(run, "value", start, has_policy=has_policy, has_value=True)
    spread = settings.komi_spread if network.description.has_every_head else 0
    sources = [Shuffled(splits[Split.TRAIN], settings.batch, config.seed, spread)]
    weights = {SquaredError(): 1.0} | weights_in(settings)
    if start and has_policy:
        teacher = read_weights(start)
        weights[Drift(open_evaluator(teacher, config.size, config))] = settings.policy
        if run.summary("data"):
            sources += expert_positions(run, int(settings.experts * settings.batch))
            judge_endings(sources[1:], teacher, config)
    return Learner(network, sources, weights, splits, config.network.heads)


@torch.no_grad()
def against_rollouts(run: Run, trained: Learner) -> dict[str, float]:
    """The errors of the network and of the mean of 100 rollouts, on the same test positions."""
    positions = trained.splits[Split.TEST]
    if not len(positions) or not run.summary("rollout"):
        return {}
    sample = positions.draw(positions.spread(POINTS_TO_ROLL_OUT * 81 // run.config.size**4))
    means = sample.rolled_out(Patterns(read_weights(run.weights("rollout"))).fast_rollout, ROLLOUTS)
    return {
        "compared_positions": len(means),
        "compared_error": float(trained.figures_of(sample)["error"]),
        "rollout_error": float(np.mean((means - sample.results()) ** 2)),
    }


def train(run: Run) -> dict[str, Any]:
    """Train `RUN/value` on `RUN/selfplay`, and return its summary."""
    settings = run.config.value
    from_policy = not settings.start and has_every_head(run.config.network.architecture)

    def make_task() -> Learner:
        return learner(run, run.weights("policy") if from_policy else settings.start_path)

    inputs = ["selfplay", "policy"] if from_policy else ["selfplay"]
    return fit(run, "value", settings, inputs, make_task, against_rollouts)
