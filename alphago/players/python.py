"""The user's own subclass of Player, named as `python:MODULE:CLASS`."""

import inspect
from ast import literal_eval
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter

from alphago.errors import AlphaGoError
from alphago.imports import import_named
from alphago.players.player import Player
from alphago.run.settings import Settings


class Options(Settings):
    """The keys are the constructor's, which only the class itself can check."""


def create(source: str, keys: dict[str, str]) -> Player:
    kind = import_named(source)
    if not (isinstance(kind, type) and issubclass(kind, Player)) or inspect.isabstract(kind):
        raise AlphaGoError(f"{source} is not a subclass of alphago.Player with a method choose")
    signature = inspect.signature(kind, eval_str=True)
    try:
        given = {key: _typed(text, signature.parameters.get(key)) for key, text in keys.items()}
        signature.bind(**given)
    except (TypeError, ValueError) as error:
        raise AlphaGoError(f"{source}{signature} cannot take these keys: {error}") from None
    return kind(**given)


def _typed(text: str, parameter: inspect.Parameter | None) -> Any:
    """By the parameter's annotation, or else as a Python literal, or else as text."""
    if parameter and parameter.annotation is not parameter.empty:
        return TypeAdapter(parameter.annotation).validate_python(text)
    with suppress(ValueError, SyntaxError):
        return literal_eval({"true": "True", "false": "False"}.get(text, text))
    return text
