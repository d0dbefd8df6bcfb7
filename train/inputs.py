"""The positions that a stage learns from."""

from dataclasses import replace

import numpy as np

from alphago.datasets.epochs import Shuffled
from alphago.datasets.positions import Positions
from alphago.datasets.shards import read_dataset
from alphago.datasets.table import Split
from alphago.errors import AlphaGoError
from alphago.networks.backends import open_evaluator
from alphago.networks.weights import Weights, digest_of
from alphago.run.config import Config
from alphago.run.folder import Run


def read_splits(run: Run, stage: str) -> dict[Split, Positions]:
    """A dataset's positions, by side of the split. Raises AlphaGoError if none is to train on."""
    table = read_dataset(run.require(stage))
    splits = {split: Positions(table.of(split), run.config.komi) for split in Split}
    if not len(splits[Split.TRAIN]):
        raise AlphaGoError(f"{run.folder(stage)} has no positions to train on: it needs more games")
    return splits


def expert_positions(
    run: Run, count: int, *, with_results: bool = True, komi_spread: float = 0
) -> list[Shuffled]:
    """A source of so many for each step of a stage that learns mainly from self-play, or none."""
    if not count:
        return []
    games = read_splits(run, "data")[Split.TRAIN].table
    if with_results:  # A handicap game's result tells of the players, and not of the position.
        games = games.where(games.setup == 0) if (games.setup == 0).any() else games
    else:
        games = replace(games, result=np.full_like(games.result, np.nan))
    return [Shuffled(Positions(games, run.config.komi), count, run.config.seed, komi_spread)]


def judge_endings(experts: list[Shuffled], weights: Weights, config: Config) -> None:
    """From now on this network, and not playouts, says how their games would have ended."""
    judge, name = open_evaluator(weights, config.size, config), digest_of(weights.tensors)
    for source in experts:
        source.positions.judge_by(lambda planes, komi: judge(planes, komi).ownership, name)
