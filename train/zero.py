"""AlphaGo Zero's training: the policy learns the search's, and the value learns how games end.

l = (the cross-entropy of z and v) − π · log p + (the auxiliary heads' losses)
"""

import math
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from alphago.console import say
from alphago.datasets.epochs import Shuffled
from alphago.datasets.index import Index
from alphago.datasets.positions import Positions
from alphago.datasets.table import GameTable
from alphago.errors import AlphaGoError
from alphago.networks.heads import Batch, Policy, Value
from alphago.networks.network import Outputs
from alphago.networks.starting import first_generation
from alphago.networks.weights import Weights, digest_of, read_tensors, read_weights, write_weights
from alphago.run.budget import Training
from alphago.run.files import expanded, write_bytes
from alphago.run.folder import Run
from alphago.run.generations import Generation, Generations, generation_zero
from alphago.run.zero_config import ZeroConfig
from alphago.train.averaging import RunningMean
from alphago.train.checkpoints import STATE
from alphago.train.inputs import expert_positions, judge_endings
from alphago.train.learner import Learner, weights_in
from alphago.train.loop import Trainer
from alphago.train.optimizers import HOLD
from alphago.train.processes import Process, training_process

_PARENTS = "parents.txt"
LEAST_RATE = 0.1
"""The share of the rate that is left at the end of the loop's budget, and after it."""
READ_FOR_EACH_USED = 4
STRETCHES = 32
"""The window is cut into so many, and gives some games in a row from each."""


class ValueOfSearches(Value):
    """The mean is over the positions with a target. Experts' results may be left out."""

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return super().loss(outputs, batch) / batch["z"].isfinite().float().mean()


def begin(run: Run) -> Generation:
    """Return the latest generation, after making generation 0 if there is none."""
    generations = Generations(run)
    if latest := generations.latest():
        return generations.keep(latest)
    weights = first_generation(run)
    run.begin("zero")
    write_weights(generations.weights(0), weights)
    return generations.keep(generation_zero(run))


def train(run: Run) -> dict[str, Any]:
    """Make one generation from the search games so far, and return its record."""
    run.require("search")
    with ExitStack() as stack:
        process = stack.enter_context(training_process(run.config.device))
        if process.leads:
            stack.enter_context(run.working_on("zero"))
        generations = Generations(run)
        parent = begin(run) if process.leads else generations.latest() or generation_zero(run)
        child = train_generation(run, parent, read_experts(run), process, time.monotonic())
        if not process.leads:
            return {}
        if child is parent:
            say(f"zero: done already. For more games to learn from: {run.command('search')}")
        else:
            child = generations.keep(replace(child, best=child.number))
        run.finish("zero", child.summary())
        return child.summary()


def train_generation(
    run: Run, parent: Generation, experts: list[Shuffled], process: Process, started: float
) -> Generation:
    """Train on the window, and keep the result as a generation that has yet to pass the gate.

    Returns `parent` if no game is new. The time since `started` is put down to the generation.
    """
    settings, generations = run.config.zero, Generations(run)
    index = Index(run.require("search"))
    index.survey()
    games = int(process.broadcast(index.games))
    if games <= parent.games:
        return parent
    window = index.read(window_places(games, parent.games, settings, run.config.seed))
    new = index.read([range(max(parent.games, games - settings.games), games)])
    positions = Positions(window)
    if not len(positions):
        raise AlphaGoError("the search games have no full search to learn from: play more of them")

    new_positions = max((games - parent.games) * len(Positions(new)) / len(new), 1)
    steps = int(process.broadcast(math.ceil(settings.reuse * new_positions / settings.batch)))
    left = (1 - parent.spent(settings)) / (1 - HOLD)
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
    path = generations.weights(parent.number)
    start = read_weights(path) if path.exists() else first_generation(run)
    searches = Shuffled(positions, settings.batch, run.config.seed + parent.number)
    if settings.expert_results:
        recent = generations.weights(judge_after(parent.number))
        judge = _named_judge(settings) or (read_weights(recent) if recent.exists() else start)
        judge_endings(experts, judge, run.config)
    weights = {Policy(): 1.0} | weights_in(settings, ValueOfSearches())
    task = Learner(start, [searches, *experts], weights, own_heads=run.config.network.heads)
    trainer = _trainer_after(parent, start, task, training, generations.folder / "learner", process)
    if not trainer.progress.steps:  # A run that resumes another goes on with its count.
        trainer.progress.steps = parent.steps
    mean = RunningMean(task.model, start, settings.average)
    trainer.train(f"generation {parent.number + 1}", mean.update, since=parent.steps)

    done, seconds = trainer.progress, parent.seconds + time.monotonic() - started
    figures = done.figures | figures_of(new)
    child = Generation(
        parent.number + 1,
        parent.best,
        games,
        done.steps,
        seconds,
        figures,
        core_seconds=parent.core_seconds,
    )
    if process.leads:
        write_weights(generations.weights(child.number), grown := mean.weights(done.steps))
        _note_parents(trainer.folder, start, grown)
        child = generations.keep(child)
        _note_parents(trainer.folder, grown)
    return child


def _trainer_after(
    parent: Generation,
    start: Weights,
    task: Learner,
    training: Training,
    folder: Path,
    process: Process,
) -> Trainer:
    """The learner's state is of use only if it led to `parent`, or has gone on from there."""
    if process.leads:
        if not _descends_from(parent, start, folder):
            if parent.number:
                say(f"zero: a new optimiser goes on from generation {parent.number}.")
            for path in folder.glob("*.safetensors"):
                path.unlink()
        _note_parents(folder, start)
    process.broadcast(0)
    return Trainer(task, training, folder, process, "zero")


def _descends_from(parent: Generation, start: Weights, folder: Path) -> bool:
    if not (folder / STATE).exists():
        return False
    if (folder / _PARENTS).exists():
        return digest_of(start.tensors).encode() in (folder / _PARENTS).read_bytes()
    return bool(read_tensors(folder / STATE, notes_only=True)[1].get("steps") == parent.steps)


def _note_parents(folder: Path, *parents: Weights) -> None:
    write_bytes(folder / _PARENTS, " ".join(digest_of(each.tensors) for each in parents).encode())


def judge_after(generation: int) -> int:
    """Which generation says how expert games ended: the last whose number is a power of two.

    A new judge has to see every game again, which would otherwise be a sixth of the training.
    """
    return 1 << generation.bit_length() >> 1


def _named_judge(settings: ZeroConfig) -> Weights | None:
    judge = read_weights(expanded(settings.judge)) if settings.judge else None
    if judge and not judge.description.has_every_head:
        raise AlphaGoError(f"zero.judge: {settings.judge} holds no network with ownership")
    return judge


def read_experts(run: Run) -> list[Shuffled]:
    """The expert positions of each step. Raises AlphaGoError without their dataset or judge."""
    settings = run.config.zero
    _named_judge(settings)
    count = int(settings.experts * settings.batch)
    return expert_positions(
        run, count, with_results=settings.expert_results, komi_spread=settings.expert_komi
    )


def window_places(games: int, seen: int, settings: ZeroConfig, seed: int) -> list[range]:
    """Which of the games to train on: the most recent, and at least those from `seen` on.

    A generation trains on a small part of a large window. So only an even sample of it is read.
    """
    length = min(max(math.ceil(settings.window * games), games - seen), settings.window_games)
    each = math.ceil(READ_FOR_EACH_USED * max(settings.reuse, 1) * (games - seen) / STRETCHES)
    if each * STRETCHES >= length:
        return [range(games - length, games)]
    edges = games - length + np.arange(STRETCHES + 1) * length // STRETCHES
    starts = np.random.default_rng([seed, games]).integers(edges[:-1], edges[1:] - each + 1)
    return [range(start, start + each) for start in starts.tolist()]


def figures_of(games: GameTable) -> dict[str, float]:
    """How self-play is going. A resignation is false if the side that played on did not lose."""
    figures = {"moves": games.move_counts.mean(), "black_wins": (games.result.mean() + 1) / 2}
    if games.would_resign is not None and games.would_resign.any():
        fates = (games.would_resign * games.result)[games.would_resign != 0]
        figures["false_resignations"] = (fates >= 0).mean()
    return {name: float(figure) for name, figure in figures.items()}
