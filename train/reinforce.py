"""The reinforced policy p_ρ: REINFORCE on games against a pool of its earlier selves.

Δρ ∝ Σ ∂ log p_ρ(a|s) / ∂ρ · (z − v(s)), where v is zero on the first pass, and the value network
on the second.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphago.core import play_out
from alphago.networks.backends import open_evaluator
from alphago.networks.network import NEVER, Network
from alphago.networks.patterns import uniform_rollout
from alphago.networks.planes import sensible
from alphago.networks.weights import read_weights
from alphago.records.positions import Positions, Sample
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
        settings = self.config.reinforce
        games = self.sparring.play_pool(self.model.weights(step), step, share)
        random = np.random.default_rng([self.config.seed, step, share.rank])
        positions = Positions(games)
        sample = positions.draw(learners_moves(positions, settings.positions, random), random)
        planes, komi = sample.encode()
        advantage = sample.results() - self.baseline(sample, random)
        arrays: Arrays = {
            "planes": planes,
            "komi": komi,
            "allowed": sensible(planes),
            "move": sample.moves(),
        }
        teaches = advantage != 0 if advantage.any() else slice(None)
        return {name: array[teaches] for name, array in (arrays | {"advantage": advantage}).items()}

    def baseline(self, sample: Sample, random: np.random.Generator) -> NDArray[np.float32]:
        """v(s). On the first pass it is zero, except where the game is plainly decided."""
        if self.value:
            return self.value(*sample.encode()).values
        if not (count := self.config.reinforce.playouts):
            return np.zeros(len(sample.indices), np.float32)
        leads = play_out(uniform_rollout(), sample.positions, count, int(random.integers(2**63)))
        return np.asarray(np.trunc(np.sign(leads).mean(1)) * sample.colours(), np.float32)

    def forward(self, batch: Batch) -> Figures:
        return policy_gradient(self.model, batch)

    def measure(self, split: Split) -> dict[str, float]:
        """The share of games won against the policy that it started from, both sampling."""
        games = self.sparring.play_origin(self.model.weights(), is_final=split == Split.TEST)
        wins = (np.mean(games.result * learners_colour(games.key)) + 1) / 2
        return {"wins": float(wins), "games": len(games)}


def learners_moves(positions: Positions, most: int, random: np.random.Generator) -> NDArray[Any]:
    """The positions in which the learner moved: all, or at most so many from each game."""
    movers = np.where(positions.plies % 2, -1, 1)
    own = random.permutation(
        np.flatnonzero(movers == learners_colour(positions.table.key)[positions.games])
    )
    games = positions.games[own]
    return np.concatenate(
        [own[games == game][: most or None] for game in range(len(positions.table))]
    )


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
