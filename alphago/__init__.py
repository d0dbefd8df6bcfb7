"""AlphaGo that you can train on a laptop.

The names in `__all__`, here and in `alphago.mcts`, are the Python interface.
Everything else in the package may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from alphago.errors import AlphaGoError
    from alphago.go.game import Game, IllegalMove
    from alphago.go.vertex import Colour
    from alphago.imports import allow
    from alphago.players.load import load_player
    from alphago.players.player import Choice, Player
    from alphago.research.games import planes, read_games, tournament
    from alphago.research.learning import Positions, load_network
    from alphago.search.analysis import Analysis

__version__ = "0.1.0"
__all__ = [
    "AlphaGoError",
    "Analysis",
    "Choice",
    "Colour",
    "Game",
    "IllegalMove",
    "Player",
    "Positions",
    "allow",
    "load_network",
    "load_player",
    "planes",
    "read_games",
    "tournament",
]

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "AlphaGoError": "errors",
    "Analysis": "search.analysis",
    "Choice": "players.player",
    "Colour": "go.vertex",
    "Game": "go.game",
    "IllegalMove": "go.game",
    "Player": "players.player",
    "Positions": "research.learning",
    "allow": "imports",
    "load_network": "research.learning",
    "load_player": "players.load",
    "planes": "research.games",
    "read_games": "research.games",
    "tournament": "research.games",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'alphago' has no attribute {name!r}")
    return getattr(import_module(f"alphago.{_HOMES[name]}"), name)
