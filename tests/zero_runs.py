"""Zero runs that are small enough for a test."""

import numpy as np

from alphago.run.folder import Run

TINY = {
    "size": 5,
    "network.blocks": 1,
    "network.channels": 16,
    "zero.minutes": 0,
    "zero.generations": 2,
    "zero.games": 8,
    "zero.visits": 8,
    "zero.batch": 32,
    "zero.reuse": 1,
    "zero.match_games": 4,
}


def tiny_run(path, *settings):
    return Run.open(
        path, "zero-9x9", [*(f"{key}={value}" for key, value in TINY.items()), *settings]
    )


def flat(weights):
    """All of a network's weights in one vector."""
    return np.concatenate([weights.tensors[name].ravel() for name in sorted(weights.tensors)])
