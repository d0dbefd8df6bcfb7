"""Small games, one for each kind of search."""

from collections.abc import Callable

from alphago.mcts.games.cards import Tricks
from alphago.mcts.games.dice import Pig
from alphago.mcts.games.go import Go
from alphago.mcts.games.in_a_row import NoughtsAndCrosses, ThreeInARow
from alphago.mcts.games.puzzle import SameGame
from alphago.mcts.state import State

__all__ = ["Go", "NoughtsAndCrosses", "Pig", "SameGame", "ThreeInARow", "Tricks"]

GAMES: dict[str, Callable[[int], State]] = {
    "noughts": lambda seed: NoughtsAndCrosses(),
    "dice": lambda seed: Pig(),
    "puzzle": SameGame.dealt,
    "three": lambda seed: ThreeInARow(),
    "cards": Tricks.dealt,
    "go": lambda seed: Go(),
}
"""By its name on the command line, what makes a game's first state from a seed."""
