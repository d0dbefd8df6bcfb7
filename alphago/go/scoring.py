"""Counting a game that has dead stones on the board.

The core plays the position out many times with no network, and a chain that is lost more often
than kept is dead. The playouts are seeded, so the same stones always get the same count.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from alphago.core import count_position
from alphago.go.game import Game, position_of
from alphago.go.vertex import to_vertex

PLAYOUTS = 400


class Status(IntEnum):
    """What became of the stone on a point, numbered as the core numbers it."""

    NO_STONE = 0
    ALIVE = 1
    DEAD = 2
    SEKI = 3


@dataclass(frozen=True)
class Count:
    """A counted board. Arrays are [size, size] from the top left, with +1 for Black."""

    ownership: NDArray[np.float32]
    """The mean owner of each point at the end of the playouts."""
    status: NDArray[np.int8]
    owners: NDArray[np.int8]
    """Who has each point by area once the dead stones are taken off, or 0."""
    lead: float
    """Black's lead by `owners`, after komi and the points for a handicap."""

    def stones(self, status: Status) -> list[str]:
        """The vertices of the stones with this status."""
        points = np.flatnonzero(self.status == status).tolist()
        return [to_vertex(point, len(self.status)) for point in points]


def count(game: Game, playouts: int = PLAYOUTS) -> Count:
    """Count the board as it stands. Where no move is left to play, one playout settles it."""
    estimate, status, owners = count_position(position_of(game), playouts, seed=0)
    return Count(estimate, status, owners, int(owners.sum()) - game.komi - game.handicap)


def ownership(game: Game) -> NDArray[np.float32]:
    """[size, size]: who is likely to get each point, from -1 for White to +1 for Black."""
    return count(game).ownership


def final_score(game: Game) -> float:
    """Black's lead by area after komi, with the dead stones taken off."""
    return count(game).lead


def result_of(lead: float) -> str:
    """Black's lead as SGF and GTP write it: "B+2.5", "W+1" or "0"."""
    return f"{'B' if lead > 0 else 'W'}+{abs(lead):.10g}" if lead else "0"
