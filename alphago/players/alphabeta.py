"""The classical baseline: minimax to a fixed depth, with alpha-beta pruning.

A position is valued by its area with every stone alive. That is right at the end of a game and
nearly meaningless before it, which is why this method never played Go well.
"""

import math
from collections.abc import Iterator
from random import Random
from threading import Event

from pydantic import Field

from alphago.core import Position
from alphago.go.clock import Clock
from alphago.go.game import Game, position_of
from alphago.go.vertex import PASS, to_vertex
from alphago.players.player import Choice, Player
from alphago.run.settings import Settings


class Options(Settings):
    depth: int = Field(2, ge=1, le=100)
    """How many moves to look ahead, counting both sides'."""


def count(position: Position) -> float:
    """The lead of the side to move."""
    return position.to_play * position.score()


def successors(position: Position) -> Iterator[tuple[int, Position]]:
    """Each sensible move with the position after it, or else a pass."""
    for point in position.sensible_moves().tolist() or [PASS]:
        child = position.copy()
        child.play(point, position.to_play)
        yield point, child


def negamax(position: Position, depth: int, alpha: float, beta: float, stop: Event) -> float:
    """The minimax value for the side to move, held within [alpha, beta]."""
    if depth == 0 or position.is_over or stop.is_set():
        return min(max(count(position), alpha), beta)
    for _, child in successors(position):
        alpha = max(alpha, -negamax(child, depth - 1, -beta, -alpha, stop))
        if alpha >= beta:
            break
    return alpha


class AlphaBetaPlayer(Player):
    """Plays a move of the best minimax value. Its seed chooses among equals."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._closed = Event()
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._random = Random(seed)

    def close(self) -> None:
        self._closed.set()
        self._closed = Event()

    def choose(self, game: Game, clock: Clock | None = None) -> Choice:
        stop, moves = self._closed, list(successors(position_of(game)))
        self._random.shuffle(moves)
        moves.sort(key=lambda move: count(move[1]))  # Good moves first let more be pruned.
        best, alpha = PASS, -math.inf
        for point, child in moves:
            value = -negamax(child, self.options.depth - 1, -math.inf, -alpha, stop)
            if value > alpha:
                best, alpha = point, value
        return Choice(to_vertex(best, game.size))


def create(source: str | None, options: Options) -> Player:
    return AlphaBetaPlayer(options)
