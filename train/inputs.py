"""What a stage starts from: the positions of a dataset, and a network."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from alphago.errors import AlphaGoError
from alphago.networks.architectures import build_network
from alphago.networks.network import Network
from alphago.networks.planes import legal
from alphago.networks.weights import Description, read_weights
from alphago.records.positions import Positions, Sample
from alphago.records.shards import read_shards, shard_paths
from alphago.records.table import Split
from alphago.run.folder import Run

from .task import Arrays, Shuffled


def read_splits(run: Run, stage: str) -> dict[Split, Positions]:
    """A dataset's positions, by side of the split. Raises AlphaGoError if none is to train on."""
    table = read_shards(shard_paths(run.require(stage)))
    splits = {split: Positions(table.of(split), run.config.komi) for split in Split}
    if not len(splits[Split.TRAIN]):
        raise AlphaGoError(f"{run.folder(stage)} has no positions to train on: it needs more games")
    return splits


def expert_order(run: Run, count: int) -> Shuffled | None:
    """So many expert positions for each step of a stage that learns mainly from self-play."""
    if not count:
        return None
    return Shuffled(read_splits(run, "data")[Split.TRAIN], count, run.config.seed)


def expert_arrays(sample: Sample) -> Arrays:
    """Positions with the move that was played in each."""
    planes, komi = sample.encode()
    moves, allowed = sample.moves(), legal(planes)
    allowed[np.arange(len(moves)), moves] = True  # Under other rules a position may repeat.
    return {"planes": planes, "komi": komi, "move": moves, "allowed": allowed}


def starting_network(
    run: Run, start: Path | None, *, has_policy: bool = True, has_value: bool = False
) -> Network:
    """The network in the weights file `start`, whatever its shape, or else a fresh one."""
    shape, size = run.config.network, run.config.size
    if not start:
        fresh = Description(shape.architecture, size, shape.blocks, shape.channels)
        return build_network(replace(fresh, has_policy=has_policy, has_value=has_value))
    weights = read_weights(start)
    old = weights.description
    if old.architecture == "patterns":
        raise AlphaGoError(f"{start} holds a rollout policy, and this stage trains a network")
    if old.architecture == "paper":
        if (old.size, old.has_value) != (size, has_value):
            kind = "value" if has_value else "policy"
            raise AlphaGoError(f"{start} is a `paper` network, but not a {size}×{size} {kind} one")
        return build_network(old, weights.tensors)
    new = replace(old, size=size, has_policy=has_policy, has_value=has_value)
    return build_network(new, weights.tensors)
