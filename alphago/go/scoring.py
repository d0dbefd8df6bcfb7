"""Counting a game that has dead stones on the board.

Seeded playouts estimate who owns each point, with a network's opinion where there is one. Benson's
algorithm and exact reading correct that, and a chain is dead if its points are the opponent's.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from alphago.core import count_position, ownership_by_playouts, read_life_and_death
from alphago.go.game import Game, position_of, prisoners
from alphago.go.vertex import Colour, to_vertex

PLAYOUTS = 400
NODES = 100_000
TRUST = 0.2
"""The weight of a network's opinion against the playouts'."""
IN_DOUBT = 0.25
"""The ownership below which a point is not settled."""
FEW_STONES = 0.15
"""No game is finished with a smaller share of its points filled."""
LITTLE_DOUBT = 0.15
"""With no more than this share of its points unsettled, a board is sealed and then counted."""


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
    """Who is likely to get each point."""
    status: NDArray[np.int8]
    owners: NDArray[np.int8]
    """Who has each point by area once the dead stones are taken off, or 0."""
    territory: NDArray[np.int8]
    """The points that count under the Japanese rules: none in a seki, or where a cut needs one."""
    prisoners: dict[Colour, int]
    """Those that each side has, with the dead stones."""
    lead: float
    """Black's lead under the game's rules, after komi and any points for a handicap."""
    doubt: float
    """The share of the points that are neither one side's, nor between living stones."""
    is_estimate: bool
    """Whether `lead` foresees the rest of the game."""

    @property
    def is_rough(self) -> bool:
        """Whether so much is left to play that `lead` is only a sum of `ownership`."""
        return self.is_estimate and self.doubt > LITTLE_DOUBT

    def stones(self, status: Status) -> list[str]:
        """The vertices of the stones with this status."""
        points = np.flatnonzero(self.status == status).tolist()
        return [to_vertex(point, len(self.status)) for point in points]


def count(
    game: Game,
    playouts: int = PLAYOUTS,
    opinion: NDArray[np.float32] | None = None,
    nodes: int = NODES,
) -> Count:
    """Count the board. `opinion` is a network's ownership, and `nodes` bound the reading."""
    estimate = ownership(game, playouts)
    if opinion is not None:
        estimate += np.float32(TRUST) * (opinion - estimate)
    return count_by(game, read_life_and_death(position_of(game), estimate, nodes))


def count_by(game: Game, estimate: NDArray[np.float32]) -> Count:
    """Count the board with those chains dead whose points `estimate` gives to the opponent."""
    position, stones = position_of(game), game.stones()
    status, owners, sealed, territory = count_position(position, estimate)
    dead = stones[status == Status.DEAD]
    taken = {side: held + int((dead == -side).sum()) for side, held in prisoners(game).items()}
    is_between = (owners == 0) & beside(stones != 0)
    is_seki = beside(status == Status.SEKI) | (status == Status.SEKI)
    doubt = float(np.mean(~((owners * estimate > IN_DOUBT) | is_between | is_seki)))
    is_estimate = bool(doubt > 0 or np.mean(stones != 0) < FEW_STONES) and not game.is_over

    if is_estimate and doubt > LITTLE_DOUBT:
        unplayed = game.score() - int(position.owners().sum())  # Komi, and any cost of the stones.
        lead = round(float(estimate.sum())) + unplayed
    elif game.rules.by_territory:
        lead = int(territory.sum()) + taken[Colour.BLACK] - taken[Colour.WHITE] - game.komi
    else:
        lead = int((sealed if is_estimate else owners).sum()) - position.komi
    return Count(estimate, status, owners, territory, taken, lead, doubt, is_estimate)


def ownership(game: Game, playouts: int = PLAYOUTS) -> NDArray[np.float32]:
    """[size, size]: who is likely to get each point, from -1 for White to +1 for Black."""
    return ownership_by_playouts(position_of(game), playouts, seed=0)


def final_score(game: Game) -> float:
    """Black's lead after komi, with the dead stones taken off."""
    return count(game).lead


def beside(points: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """[size, size]: the points that have one of `points` for a neighbour."""
    padded = np.pad(points, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def result_of(lead: float) -> str:
    """Black's lead as SGF and GTP write it: "B+2.5", "W+1" or "0"."""
    return f"{'B' if lead > 0 else 'W'}+{abs(lead):.10g}" if lead else "0"
