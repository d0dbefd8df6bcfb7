"""The classical baseline: minimax to a fixed depth, with alpha-beta pruning.

A position is valued by its area with every stone alive. That is right at the end of a game and
nearly meaningless before it, which is why this method never played Go well.
"""

from dataclasses import dataclass, replace
from random import Random
from threading import Event

from pydantic import Field

from alphago.core import Position
from alphago.go.clock import Clock
from alphago.go.game import Game, position_of
from alphago.go.vertex import PASS, to_vertex
from alphago.mcts.exact import alphabeta, minimax
from alphago.players.player import Choice, Player
from alphago.run.settings import Settings


class Options(Settings):
    depth: int = Field(2, ge=1, le=100)
    """How many moves to look ahead, counting both sides'."""
    prune: bool = True
    """Without it this is minimax, which finds the same move in more nodes."""


@dataclass(frozen=True)
class Area:
    """A position as a game for `alphago.mcts`, whose returns are the leads as they stand."""

    position: Position
    stop: Event
    order: list[int] | None = None

    def current_player(self) -> int:
        return int(self.position.to_play < 0)

    def legal_actions(self) -> list[int]:
        return self.order or self.position.sensible_moves().tolist() or [PASS]

    def child(self, action: int) -> "Area":
        after = self.position.copy()
        after.play(action, after.to_play)
        return Area(after, self.stop)

    def is_terminal(self) -> bool:
        """The root, whose moves are in `order`, is searched whatever has happened."""
        return not self.order and (self.position.is_over or self.stop.is_set())

    def returns(self) -> tuple[float, float]:
        return (lead := self.position.score()), -lead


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
        root = Area(position_of(game), self._closed)
        moves = root.legal_actions()
        self._random.shuffle(moves)
        # Good moves first let more be pruned.
        moves.sort(key=lambda move: -root.child(move).returns()[root.current_player()])
        solve = alphabeta if self.options.prune else minimax
        found = solve(replace(root, order=moves), self.options.depth)
        line = tuple(to_vertex(point, game.size) for point in found.line)
        return Choice(line[0], line=line, nodes=found.nodes)


def create(source: str | None, options: Options) -> Player:
    return AlphaBetaPlayer(options)
