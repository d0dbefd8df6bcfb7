"""Good manners: when to pass, when to resign, and which moves are not worth playing."""

import numpy as np
from numpy.typing import NDArray

from alphago.go.game import Game, position_of
from alphago.go.scoring import Status, count
from alphago.go.vertex import PASS, to_vertex

QUICK_PLAYOUTS = 32
MOST_TRIED = 12


def cleanup_move(game: Game) -> str:
    """A move towards capturing the opponent's dead stones, or "pass" once there are none."""
    dead = (count(game).status == Status.DEAD) & (game.stones() == game.to_play.opponent)
    targets = np.flatnonzero(beside(dead) & (game.stones() == 0)).tolist()
    moves = [point for point in targets if game.is_legal(point)]
    if dead.any() and not moves:  # A ko, or an eye that is the last liberty to be filled.
        moves = position_of(game).sensible_moves().tolist()

    def area_after(point: int) -> float:
        after = game.copy()
        after.play(point)
        return game.to_play * float(count(after, QUICK_PLAYOUTS).ownership.sum())

    return to_vertex(max(moves[:MOST_TRIED], key=area_after, default=PASS), game.size)


def beside(points: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """[size, size]: the points that have one of `points` for a neighbour."""
    padded = np.pad(points, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
