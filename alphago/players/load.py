"""From a spec to a player.

The kind K is the module `alphago.players.K`, which is imported only when it is named. It has a
class `Options`, whose fields are the keys, and a function `create(source, options)`.
"""

from importlib import import_module
from types import ModuleType

from alphago.players.player import Player
from alphago.players.spec import Spec, parse_spec
from alphago.run.settings import Settings, parse


def load_player(spec: str = "search") -> Player:
    """Make the player that `[NAME=]KIND[:SOURCE][,KEY=VALUE]...` names.

    Raises AlphaGoError if the spec is wrong. Close the player, or use it in a `with` block.
    """
    return create_player(parse_spec(spec))


def create_player(spec: Spec) -> Player:
    """Make the player of a spec that has been read already."""
    options = spec.keys if spec.kind == "python" else options_of(spec)
    player: Player = _module(spec).create(spec.source, options)
    player.name = spec.name
    return player


def options_of(spec: Spec) -> Settings:
    """The spec's keys, checked and with their defaults. Raises AlphaGoError."""
    options: Settings = parse(
        _module(spec).Options, {} if spec.kind == "python" else spec.keys, spec.name
    )
    return options


def _module(spec: Spec) -> ModuleType:
    return import_module(f"alphago.players.{spec.kind}")
