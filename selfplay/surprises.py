"""The positions of its own games that a network misjudged most, to be played out again.

One game cannot tell a group that was dead from one that was unlucky. A new game from the same
position is a fair sample all the same, and on average has more to teach than another.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from alphago.datasets.positions import Positions, Sample
from alphago.datasets.table import GameTable
from alphago.networks.evaluator import Evaluator
from alphago.networks.planes import occupied

WORST = 1 / 3
"""The share of the games that give a position."""
LATEST = 2 / 3
"""In moves for each point. A later surprise is often a blunder of the policy that ends the game."""


def is_replay(numbers: ArrayLike, share: float) -> NDArray[np.bool_]:
    """Whether the games of these numbers begin at a surprise. They are evenly spaced.

    Such a game gives no surprise of its own, or a few toss-ups would soon crowd out all others.
    """
    return np.asarray(np.multiply(numbers, share) % 1 < share)


def surprises(games: GameTable, judge: Evaluator) -> Positions | None:
    """The worst judged position of each game, in the games where that is worst.

    The games must have their owners. Returns None if they kept no position that is early enough.
    """
    positions = Positions(games)
    if not len(early := np.flatnonzero(positions.plies <= LATEST * games.size**2)):
        return None
    errors = np.concatenate([surprise(sample, judge) for sample in positions.in_batches(early)])
    worst_first = early[np.argsort(-errors, kind="stable")]
    _, one_a_game = np.unique(positions.games[worst_first], return_index=True)
    chosen = np.sort(worst_first[np.sort(one_a_game)[: math.ceil(WORST * len(games))]])
    kept = np.bincount(positions.games[chosen], minlength=len(games)).astype(np.int32)
    return Positions(
        replace(games, kept=kept, plies=positions.plies[chosen], targets=None, values=None)
    )


def surprise(sample: Sample, judge: Evaluator) -> NDArray[np.float32]:
    """[N] By how many points the judge missed the fate of the stones.

    Empty points are left out, since their errors are largest in the opening, and mostly chance.
    """
    missed = sample.ownership() - np.tanh(judge(*sample.inputs).ownership)
    return np.asarray(np.abs((missed * occupied(sample.inputs[0])).sum(1)), np.float32)
