"""AlphaGo Zero's training: the policy learns the search's, and the value learns how games end."""

import math
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from torch.nn.functional import cross_entropy

from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.networks.architectures import build_network
from alphago.networks.lineage import Generation, Lineage, first_weights
from alphago.networks.network import Network
from alphago.networks.planes import legal
from alphago.records.positions import Positions, Sample
from alphago.records.shards import read_shard, shard_paths
from alphago.records.table import GameTable
from alphago.run.budget import Training
from alphago.run.folder import Run
from alphago.run.zero_config import ZeroConfig

from .inputs import expert_arrays, expert_order
from .loop import Trainer
from .losses import among, tanh_loss
from .optimizers import HOLD
from .processes import Process, training_process
from .task import Arrays, Batch, Figures, Share, Shuffled, Task, joined

LEAST_RATE = 0.1
"""The share of the rate that is left at the end of the loop's budget, and after it."""


def search_arrays(sample: Sample) -> Arrays:
    planes, komi = sample.encode()
    values = sample.source.table.values
    assert values is not None
    return {
        "planes": planes,
        "komi": komi,
        "allowed": legal(planes),
        "pi": sample.targets(),
        "z": values[sample.indices].astype(np.float32),
        "owners": sample.ownership(),
    }


def as_if_searched(sample: Sample) -> Arrays:
    """The expert's move is the whole target. Results are too few, and so are left out."""
    arrays = expert_arrays(sample)
    certain = np.eye(sample.source.table.size**2 + 1, dtype=np.float32)[arrays.pop("move")]
    unknown = np.full(len(certain), np.nan, np.float32)
    return arrays | {"pi": certain, "z": unknown, "owners": sample.ownership()}


class SearchImitation(Task):
    def __init__(
        self, network: Network, order: Shuffled, experts: Shuffled | None, ownership: float
    ) -> None:
        super().__init__(network)
        self.order, self.experts, self.ownership = order, experts, ownership
        if not ownership:
            network.forget_ownership()

    def draw(self, step: int, share: Share) -> Arrays:
        arrays = search_arrays(self.order.draw(step, share))
        if not self.experts:
            return arrays
        return joined(arrays, as_if_searched(self.experts.draw(step, share)))

    def forward(self, batch: Batch) -> Figures:
        outputs = self.model(batch["planes"], batch["komi"])
        policy = cross_entropy(among(outputs.logits, batch["allowed"]), batch["pi"])
        value = tanh_loss(outputs.value, batch["z"]) / batch["z"].isfinite().float().mean()
        ownership = tanh_loss(outputs.ownership, batch["owners"])
        loss = policy + value + self.ownership * ownership
        return {"loss": loss, "policy": policy, "value": value, "ownership": ownership}


def train(run: Run) -> dict[str, Any]:
    """Make one generation from the search games so far, and return its record."""
    run.require("search")
    with ExitStack() as stack:
        process = stack.enter_context(training_process(run.config.device))
        if process.leads:
            stack.enter_context(run.working_on("zero"))
        lineage = Lineage(run)
        parent = lineage.begin() if process.leads else (lineage.generations() or [Generation()])[-1]
        child = breed(run, parent, read_experts(run), process, time.monotonic())
        if not process.leads:
            return {}
        if child is parent:
            say(f"zero: done already. For more games to learn from: {run.command('search')}")
        else:
            child = lineage.keep(replace(child, best=child.number))
        run.finish("zero", child.summary())
        return child.summary()


def breed(
    run: Run, parent: Generation, experts: Shuffled | None, process: Process, started: float
) -> Generation:
    """Train on the window, and keep the result as a generation that has yet to pass the gate.

    Returns `parent` if no game is new. The time since `started` is put down to the generation.
    """
    settings, lineage = run.config.zero, Lineage(run)
    window = read_window(run.require("search"), parent.games, settings)
    new = window.where(window.key >= parent.games)
    if not len(new):
        return parent
    positions, games = Positions(window), int(window.key.max()) + 1
    if not len(positions):
        raise AlphaGoError("the search games have no full search to learn from: play more of them")

    new_positions = (games - parent.games) * len(positions) / len(window)
    steps = int(process.leaders(math.ceil(settings.reuse * new_positions / settings.batch)))
    left = (1 - settings.spent(parent.number, parent.seconds)) / (1 - HOLD)
    training = Training(
        steps=parent.steps + steps,
        minutes=0,
        batch=settings.batch,
        optimizer=settings.optimizer,
        rate=settings.rate * min(max(left, LEAST_RATE), 1),
        schedule="halving",
        halve_every=0,
        weight_decay=settings.weight_decay,
        checkpoints=1,
    )
    weights = lineage.weights(parent.number) if lineage.has(parent.number) else first_weights(run)
    network = build_network(weights.description, weights.tensors)
    order = Shuffled(positions, settings.batch, run.config.seed + parent.number)
    task = SearchImitation(network, order, experts, settings.ownership)
    trainer = Trainer(task, training, lineage.folder / "learner", process)
    trainer.train(f"generation {parent.number + 1}")

    done, seconds = trainer.progress, parent.seconds + time.monotonic() - started
    figures = done.figures | figures_of(new)
    child = Generation(parent.number + 1, parent.best, games, done.steps, seconds, figures)
    return lineage.keep(child, network.weights(done.steps)) if process.leads else child


def read_experts(run: Run) -> Shuffled | None:
    """The expert positions of each step. Raises AlphaGoError if they need a dataset built."""
    return expert_order(run, int(run.config.zero.experts * run.config.zero.batch))


def read_window(folder: Path, seen: int, settings: ZeroConfig) -> GameTable:
    """The most recent games. Those numbered from `seen` on are new."""
    paths = shard_paths(folder)
    tables = [read_shard(paths.pop())]
    games = int(tables[0].key[-1]) + 1
    wanted = max(math.ceil(settings.window * games), games - seen)
    first = games - min(wanted, settings.window_games)
    while paths and tables[-1].key[0] > first:
        tables.append(read_shard(paths.pop()))
    table = GameTable.join(tables[::-1])
    return table.where(table.key >= first)


def figures_of(games: GameTable) -> dict[str, float]:
    """How self-play is going. A resignation is false if the side that played on did not lose."""
    figures = {"moves": games.lengths.mean(), "black_wins": (games.result.mean() + 1) / 2}
    if games.doubters is not None and games.doubters.any():
        fates = (games.doubters * games.result)[games.doubters != 0]
        figures["false_resignations"] = (fates >= 0).mean()
    return {name: float(figure) for name, figure in figures.items()}
