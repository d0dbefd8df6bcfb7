"""What a player that searches can do beyond choosing a move."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event

import numpy as np
from numpy.typing import NDArray

from alphago.errors import AlphaGoError
from alphago.go.clock import Clock
from alphago.go.game import Game
from alphago.go.vertex import to_vertex
from alphago.players.player import Choice, Player
from alphago.search.analysis import Analysis, Avoid, Candidate

Report = Callable[[Analysis], None]


class Thinker(Player):
    """A player whose thinking can be watched and stopped. One thread uses it at a time.

    `report` is called on that thread every `interval` seconds, and once more at the end.
    """

    @property
    def budget(self) -> tuple[int | None, float | None]:
        """The visits and the seconds that it was given for a move."""
        return None, None

    @abstractmethod
    def think(
        self,
        game: Game,
        *,
        visits: int | None = None,
        seconds: float | None = None,
        stop: Event | None = None,
        report: Report | None = None,
        interval: float = 0.2,
    ) -> Analysis:
        """Search until the first of `visits`, `seconds` and `stop`, or until the tree is full."""

    @abstractmethod
    def choose(
        self,
        game: Game,
        clock: Clock | None = None,
        *,
        visits: int | None = None,
        level: int | None = None,
        stop: Event | None = None,
        report: Report | None = None,
        interval: float = 0.2,
    ) -> Choice:
        """Choose a move. `visits` or `level` replaces its own budget, and `stop` cuts it short."""

    def weigh(
        self, game: Game, point: int, visits: int | None = None
    ) -> tuple[Analysis, Candidate | None]:
        """Analyse, and then search one move further in the same tree, to set it beside the best."""
        analysis = self.think(game, visits=visits) if visits else self.analyze(game)
        move = to_vertex(point, game.size)
        return analysis, next((each for each in analysis.candidates if each.move == move), None)

    def below(self, game: Game, path: Sequence[int]) -> Analysis:
        """What the latest search of `game` found after the moves of `path`."""
        raise AlphaGoError(f"{self.name} shows no tree")

    def c_puct(self, size: int) -> float | None:
        """The weight of u, if it selects by PUCT."""
        return None

    @contextmanager
    def avoiding(self, avoided: Sequence[Avoid]) -> Iterator[None]:
        """Within the block, searches keep away from these moves."""
        if avoided:
            raise AlphaGoError(f"{self.name} cannot avoid moves")
        yield

    @abstractmethod
    def ownership(self, game: Game) -> NDArray[np.float32]:
        """[size, size]: who is likely to get each point, from -1 for White to +1 for Black."""


def as_thinker(player: Player) -> Thinker:
    """The same player. Raises AlphaGoError if it is of a kind that does not search."""
    if not isinstance(player, Thinker):
        raise AlphaGoError(f"{player.name} does not search, so it has no analysis: use search")
    return player
