"""The reinforced policy p_ρ: REINFORCE on games against a pool of its earlier selves.

Δρ ∝ Σ ∂ log p_ρ(a|s) / ∂ρ · (z − v(s)), where v is the value network on the second pass. On
the first it is zero, except where random playouts show the game to be decided.
"""

from typing import Any

import numpy as np

from alphago.networks.backends import open_evaluator
from alphago.networks.network import NEVER, Network
from alphago.networks.planes import sensible
from alphago.networks.weights import read_weights
from alphago.records.positions import Positions
from alphago.records.table import Split
from alphago.run.folder import Run
from alphago.run.stages import SECOND_PASS
from alphago.workers.pool import open_pool

from .inputs import starting_network
from .loop import fit
from .sparring import Sparring, learners_colour
from .task import Arrays, Batch, Figures, Share, Task


def policy_gradient(network: Network, batch: Batch) -> Figures:
    """The loss whose descent makes moves with a positive advantage likelier."""
    logits = network(batch["planes"], batch["komi"]).logits[:, :-1]
    log_p = logits.masked_fill(~batch["allowed"], NEVER).log_softmax(1)
    log_p_played = log_p.gather(1, batch["move"][:, None]).squeeze(1)
    return {
        "loss": -(batch["advantage"] * log_p_played).mean(),
        "entropy": -(log_p.exp() * log_p).sum(1).mean().detach(),
    }


class Reinforce(Task):
    draws_ahead = False
    model: Network

    def __init__(self, run: Run, network: Network, sparring: Sparring) -> None:
        super().__init__(network)
        self.config, self.sparring, self.value = run.config, sparring, None
        self.micro_batch = 512 * 81 // run.config.size**2
        if run.config.reinforce.baseline == "value":
            value = read_weights(run.weights("value"))
            self.value = open_evaluator(value, run.config.size, run.config.device)

    def draw(self, step: int, share: Share) -> Arrays:
        games, weights, settled = self.sparring.play_pool(self.model.weights(step), step, share)
        random = np.random.default_rng([self.config.seed, step, share.rank])
        sample = Positions(games).draw(np.arange(len(weights)), random)
        planes, komi = sample.encode()
        baseline = self.value(planes, komi).values if self.value else settled
        arrays: Arrays = {
            "planes": planes,
            "komi": komi,
            "allowed": sensible(planes),
            "move": sample.moves(),
            "advantage": weights * (sample.results() - baseline),
        }
        teaches = arrays["advantage"] != 0 if arrays["advantage"].any() else slice(None)
        return {name: array[teaches] for name, array in arrays.items()}

    def forward(self, batch: Batch) -> Figures:
        return policy_gradient(self.model, batch)

    def measure(self, split: Split) -> dict[str, float]:
        """The share of games won against the policy that it started from, both sampling."""
        games = self.sparring.play_origin(self.model.weights(), is_final=split == Split.TEST)
        wins = (np.mean(games.result * learners_colour(games.key)) + 1) / 2
        return {"wins": float(wins), "games": len(games)}


def train(run: Run, workers: int | None = None, ray: str | None = None) -> dict[str, Any]:
    """Train `RUN/reinforce` from `RUN/policy`, or the second pass, and return its summary."""
    settings = run.config.reinforce
    is_second_pass = settings.baseline == "value"
    stage = SECOND_PASS if is_second_pass else "reinforce"
    inputs = ([] if settings.start else ["policy"]) + (["value"] if is_second_pass else [])
    with open_pool(workers, ray) as pool:

        def make_task() -> Task:
            network = starting_network(run, settings.start_path or run.weights("policy"))
            sparring = Sparring(run.config, run.folder(stage) / "pool", pool, network.weights())
            if not settings.start:
                network.sharpen(settings.temperature)
            return Reinforce(run, network, sparring)

        return fit(run, stage, settings, inputs, make_task)
