"""The weakest baseline: any legal move that fills no eye of its own."""

from random import Random

from alphago.go.clock import Clock
from alphago.go.game import Game, position_of
from alphago.go.vertex import to_vertex
from alphago.players.player import Choice, Player
from alphago.run.settings import Settings


class Options(Settings):
    seed: int = 0


class RandomPlayer(Player):
    """Draws uniformly from the sensible moves, and passes when there are none."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._random = Random(f"{self.options.seed} {seed}")

    def choose(self, game: Game, clock: Clock | None = None) -> Choice:
        point = position_of(game).random_move(self._random.getrandbits(63))
        return Choice(to_vertex(point, game.size))


def create(source: str | None, options: Options) -> Player:
    return RandomPlayer(options)
