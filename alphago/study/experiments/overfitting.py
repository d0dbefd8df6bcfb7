"""Two value networks learn equally many positions: from whole games, or one from each game."""

import hashlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from alphago.datasets.positions import Positions
from alphago.datasets.shards import write_shard
from alphago.datasets.table import GameTable, Split
from alphago.networks.weights import read_description
from alphago.pipeline.stages import run_stage
from alphago.run.folder import Run
from alphago.run.stages import ValueConfig
from alphago.study.experiments.finding import Finding, Point, Scale
from alphago.study.experiments.foresight import (
    SQUARED_ERROR,
    by_network,
    one_position_each,
    squared_errors,
)
from alphago.study.experiments.subject import LackingError, Subject

EPOCHS = 8
"""The datasets are no larger than the steps can go through this often."""
MOST_POSITIONS = 4_000


def overfitting(subject: Subject) -> Finding:
    games, batch = subject.dataset("selfplay"), subject.run.config.value.batch
    single = one_position_each(games, 0, int(games.move_counts.max()))
    held_out, single = single.where(single.split != Split.TRAIN), single.of(Split.TRAIN)
    if not len(held_out) or not len(single):
        raise LackingError("it needs self-play games on both sides of the split")
    single = single.where(np.arange(len(single)) < max(subject.steps * batch // EPOCHS, 1))
    whole = whole_games(single, positions=len(single))
    learned = len(Positions(whole))

    curves, ends = {}, []
    for label, table in (("Whole games", whole), ("One position a game", single)):
        checkpoints = _train(subject, table)
        train = curves[f"{label}, train"] = _errors(subject, checkpoints, table)
        test = curves[f"{label}, test"] = _errors(subject, checkpoints, held_out)
        ends.append(f"{label}: {train[-1].y:.3f} in training and {test[-1].y:.3f} in the test.")
    return Finding(
        "overfitting",
        "The value network's overfitting",
        method=f"One network learns the {learned:,} positions of {len(whole):,} self-play "
        f"games, and the other one position from each of {len(single):,}. Both learn the result "
        f"alone, for {subject.steps:,} steps. The test is one position from each of "
        f"{min(len(held_out), MOST_POSITIONS):,} other games. Always guessing 0 scores 1.",
        paper="Whole games: 0.19 in training and 0.37 in the test. One position a game: 0.226 and "
        "0.234. On its scale a blind guess scores 0.5.",
        ours=" ".join(ends),
        x=Scale("Step"),
        y=SQUARED_ERROR,
        curves=curves,
    )


def whole_games(games: GameTable, positions: int) -> GameTable:
    """The fewest first games that have so many positions, with every one of them kept."""
    games = games.where(np.cumsum(games.move_counts) - games.move_counts < positions)
    plies = np.concatenate([np.arange(count, dtype=np.int32) for count in games.move_counts])
    return replace(games, kept=games.move_counts, plies=plies)


def _train(subject: Subject, games: GameTable) -> list[Path]:
    """The checkpoints of the value stage, in a small run that is named after all that shapes it."""
    config, policy = subject.run.config, subject.weights("policy")
    kept = config.value.model_dump(include={"batch", "optimizer", "rate", "weight_decay"})
    start = str(policy) if read_description(policy).has_every_head else ""
    value = ValueConfig(
        steps=subject.steps, minutes=0, start=start, komi_spread=0, ownership=0, policy=0, **kept
    )
    config = config.model_copy(update={"value": value})

    digest = hashlib.sha256(config.model_dump_json().encode() + policy.read_bytes())
    digest.update(games.actions.tobytes())
    run = Run(subject.out / "runs" / f"{len(games)}-games-{digest.hexdigest()[:8]}", config)
    write_shard(run.folder("selfplay") / "games.h5", games)
    run_stage(run, "value")
    return sorted(run.folder("value").glob("checkpoints/step-*.safetensors"))


def _errors(subject: Subject, checkpoints: list[Path], games: GameTable) -> list[Point]:
    positions, points = Positions(games), []
    for path in checkpoints:
        judge = partial(by_network, subject.evaluator(path))
        errors = squared_errors(judge, positions, positions.spread(MOST_POSITIONS))
        points.append(Point(read_description(path).step, float(errors.mean())))
    return points
