"""Checked settings, for configurations and for players' keys alike."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from alphago.errors import AlphaGoError, suggestion


class Settings(BaseModel):
    """A frozen group of settings that refuses unknown keys."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
    )


S = TypeVar("S", bound=Settings)

RENAMED = {"doubt": "lcb", "horizon": "td_lambda"}
"""Keys of earlier releases, which keep working, with their names today."""


def current_name(key: str) -> str:
    group, dot, name = key.rpartition(".")
    return group + dot + RENAMED.get(name, name)


def keys_of(model: type[Settings]) -> Iterator[str]:
    """Every key, dotted where it lies in a group."""
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
            yield from (f"{name}.{key}" for key in keys_of(field.annotation))
        else:
            yield name


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Turn nested groups into dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        is_group = isinstance(value, Mapping)
        flat |= flatten(value, f"{prefix}{key}.") if is_group else {prefix + key: value}
    return flat


def parse(model: type[S], values: Mapping[str, Any], what: str) -> S:
    """Check `values`, nested or dotted, and which may be text, against the model.

    Raises AlphaGoError, which names `what` was being read, the key, and the nearest right key.
    """
    known = list(keys_of(model))
    nested: dict[str, Any] = {}
    for key, value in flatten(values).items():
        if current_name(key) not in known:
            raise AlphaGoError(f"{what}: unknown key {key}. {suggestion(key, known)}")
        *groups, name = current_name(key).split(".")
        group = nested
        for part in groups:
            group = group.setdefault(part, {})
        group[name] = value
    try:
        return model.model_validate(nested)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        key = ".".join(map(str, first["loc"]))
        culprit = "" if isinstance(first["input"], Mapping) else f" cannot be {first['input']!r}"
        where = f"{key}{culprit}: " if key else ""
        raise AlphaGoError(f"{what}: {where}{reason}") from None
