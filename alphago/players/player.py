"""What every kind of player can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

from alphago.errors import AlphaGoError
from alphago.go.clock import Clock
from alphago.go.game import Game
from alphago.search.analysis import Analysis


@dataclass(frozen=True)
class Choice:
    """A player's answer."""

    move: str
    """A vertex such as "D4", or "pass", or "resign"."""
    win_rate: float | None = None
    """The mover's chance of winning, from 0 to 1, where the player estimates one."""
    line: tuple[str, ...] = ()
    """The play that it expects, from this move on, where it looks at every line."""
    nodes: int | None = None
    """How many positions that took."""


class Player(ABC):
    """Chooses moves. It is handed the whole game each time, so it never needs telling of moves."""

    name: str = ""

    @abstractmethod
    def choose(self, game: Game, clock: Clock | None = None) -> Choice:
        """Choose a move for `game.to_play`, whose `clock` it is. The game is not changed."""

    def analyze(self, game: Game) -> Analysis:
        """Search the position with the player's own budget. Only players that search can."""
        raise AlphaGoError(f"{self.name} does not search, so it has no analysis: use search")

    def prepare(self, size: int) -> None:  # noqa: B027
        """Load or start what this board size needs, so that the first move does not pay for it.

        Raises AlphaGoError if the player cannot play on it. Calling this is optional.
        """

    def arithmetic(self, size: int) -> str:
        """How this machine evaluates the player's networks, in words. Empty if it has none."""
        return ""

    def reset(self, seed: int) -> None:  # noqa: B027
        """Forget earlier games, and draw from `seed`, mixed with the player's own, from now on."""

    def close(self) -> None:  # noqa: B027
        """Stop any thread or process that the player started, and any choice under way."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
