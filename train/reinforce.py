"""The reinforced policy p_ρ: REINFORCE on games against a pool of its earlier selves.

Δρ ∝ Σ ∂ log p_ρ(a|s) / ∂ρ · (z − v(s)), where v is the value network on the second pass. On
the first it is zero, except where random playouts show the game to be decided. With a learned
baseline, the policy's own value and score heads give TD advantages in place of z − v(s).
"""

from typing import Any

import numpy as np

from alphago.datasets.positions import Positions, Sample
from alphago.datasets.table import Split
from alphago.errors import AlphaGoError
from alphago.networks.backends import open_evaluator
from alphago.networks.devices import resolve_device
from alphago.networks.heads import Arrays, Batch, Drift, Figures, Head, Ownership, Score, Value
from alphago.networks.network import NEVER, Network, Outputs, build_network
from alphago.networks.planes import sensible
from alphago.networks.starting import starting_weights, weights_to_train
from alphago.networks.weights import read_weights
from alphago.run.folder import Run
from alphago.run.stages import SECOND_PASS
from alphago.train.learner import arrays_of
from alphago.train.loop import fit
from alphago.train.opponents import OpponentPool
from alphago.train.task import Share, Task
from alphago.workers.launch import open_pool

CRITIC = {Value(): 1.0, Score(): 0.2, Ownership(): 4.0}


def policy_gradient(outputs: Outputs, batch: Batch) -> Figures:
    """The loss whose descent makes moves with a positive advantage likelier."""
    logits = outputs["policy"][:, :-1]
    log_p = logits.masked_fill(~batch["allowed"], NEVER).log_softmax(1)
    log_p_played = log_p.gather(1, batch["move"][:, None]).squeeze(1)
    return {
        "loss": -(batch["advantage"] * log_p_played).mean(),
        "entropy": -(log_p.exp() * log_p).sum(1).mean().detach(),
    }


class Reinforce(Task):
    draws_ahead = False
    model: Network

    def __init__(self, run: Run, network: Network, opponents: OpponentPool) -> None:
        super().__init__(network)
        self.config, self.opponents, self.value = run.config, opponents, None
        rows = 512 if resolve_device(run.config.device) == "cpu" else 8 * run.config.gpu_batch
        self.micro_batch = max(rows * 81 // run.config.size**2, 1)
        settings = run.config.reinforce
        critic = CRITIC if settings.baseline == "learned" else {}
        self.heads: dict[Head, float] = {
            head: x * settings.critic
            for head, x in critic.items()
            if head.output in network.outputs
        }
        if critic and settings.anchor:
            start = open_evaluator(network.weights(), run.config.size, run.config)
            self.heads[Drift(start)] = settings.anchor
        if settings.baseline == "value":
            value = read_weights(run.weights("value"))
            self.value = open_evaluator(value, run.config.size, run.config)

    def draw(self, step: int, share: Share) -> Arrays:
        played = self.opponents.play_pool(self.model.weights(step), step, share)
        games, weights, advantages, symmetries = played
        sample = Sample(Positions(games), np.arange(len(weights)), symmetries)
        if self.value:
            advantages = sample.results() - self.value(*sample.inputs).values
        arrays = arrays_of(sample, self.heads) | {
            "allowed": sensible(sample.inputs[0]),
            "move": sample.moves(),
            "advantage": weights * advantages,
        }
        teaches = arrays["advantage"] != 0 if arrays["advantage"].any() else slice(None)
        return {name: array[teaches] for name, array in arrays.items()}

    def forward(self, batch: Batch) -> Figures:
        outputs = self.model(batch["planes"], batch["komi"])
        figures = policy_gradient(outputs, batch)
        for head, weight in self.heads.items():
            figures[head.name] = loss = head.loss(outputs, batch)
            figures["loss"] = figures["loss"] + weight * loss
        return figures

    def measure(self, split: Split) -> dict[str, float]:
        """The share of games won against the policy that it started from, both greedy."""
        results = self.opponents.play_origin(self.model.weights(), is_final=split == Split.TEST)
        gains = bool(results.mean() > 2 / len(results) ** 0.5)  # Two standard errors at the most.
        return {"wins": float(results.mean() + 1) / 2, "games": len(results), "gains": gains}


def train(run: Run, workers: int | None = None, ray: str | None = None) -> dict[str, Any]:
    """Train `RUN/reinforce` from `RUN/policy`, or the second pass, and return its summary."""
    settings = run.config.reinforce
    is_second_pass = settings.baseline == "value"
    stage = SECOND_PASS if is_second_pass else "reinforce"
    inputs = ([] if settings.start else ["policy"]) + (["value"] if is_second_pass else [])
    with open_pool(workers, ray, run.config.device) as pool:

        def make_task() -> Task:
            path = settings.start_path or run.weights("policy")
            start = starting_weights(run.config, path)
            if settings.baseline == "learned":
                if not start.description.has_every_head:
                    raise AlphaGoError(f"reinforce.baseline=learned: {path} has no value head")
                start = weights_to_train(run, stage, path)
            network = build_network(start.description, start.tensors)
            opponents = OpponentPool(run.config, run.folder(stage) / "pool", pool, start)
            if not settings.start:
                network.sharpen(settings.temperature)
            return Reinforce(run, network, opponents)

        return fit(run, stage, settings, inputs, make_task)
