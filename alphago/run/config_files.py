"""Reading settings from TOML files and from KEY=VALUE."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from alphago.errors import AlphaGoError, suggestion
from alphago.imports import allow
from alphago.run.files import expanded
from alphago.run.settings import current_name, flatten, keys_of
from alphago.run.stages import StageSettings


def shipped(folder: str) -> Path:
    """Where `configs` or `data` was installed."""
    return Path(str(files("alphago") / folder))


def find_config(name: str) -> Path:
    """The file that `--config` means: a shipped configuration by name, or else a path."""
    named = {path.stem: path for path in sorted(shipped("configs").glob("*.toml"))}
    path = named.get(name, expanded(name))
    if not path.is_file():
        raise AlphaGoError(f"there is no configuration or file {name!r}. {suggestion(name, named)}")
    return path


def read_toml(path: Path) -> dict[str, Any]:
    """Read a file as any editor saves it, into dotted keys."""
    data = path.read_bytes()
    try:
        lines = data.decode(json.detect_encoding(data)).splitlines()
        values = flatten(tomllib.loads("\n".join(lines)))
    except UnicodeDecodeError:
        raise AlphaGoError(f"{path} is not UTF-8 or UTF-16 text: save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = f": {lines[int(found[1]) - 1][:80]!r}" if found else ""
        raise AlphaGoError(f"{path} is not valid TOML: {error}{line}") from None
    if not values:
        raise AlphaGoError(f"{path} holds no settings. For a run's own, --config writes it again")
    return values


def read_assignments(assignments: Sequence[str]) -> dict[str, str]:
    """Read what followed each `--set`."""
    values = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise AlphaGoError(f"--set takes KEY=VALUE, not {assignment!r}")
        values[key.strip()] = value.strip()
    return values


def as_given(values: Mapping[str, Any]) -> dict[str, Any]:
    """Take in settings that the user has just given: paths mean the same from any folder later,
    and the code that they name is allowed.
    """
    for key in "network.architecture", "network.heads":
        allow(*str(values.get(key, "")).split(","))
    paths = {
        key: path
        for key, path in values.items()
        if _is_path(key) and path and isinstance(path, str)
    }
    return dict(values) | {key: str(expanded(path).absolute()) for key, path in paths.items()}


def has_moved(key: str, then: Any, now: Any) -> bool:
    """Whether a path is only spelled otherwise, or names a file that has left its old place."""
    if not (_is_path(key) and then and now):
        return False
    return not expanded(then).exists() or expanded(then).resolve() == expanded(now).resolve()


def _is_path(key: str) -> bool:
    return key.rpartition(".")[2] in ("start", "resume", "base", "judge")


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Apply changes. A budget in steps replaces one in minutes, and the reverse."""
    rivals = {"steps": "minutes", "minutes": "steps"}
    merged = {current_name(key): value for key, value in base.items()}
    for key, value in changes.items():
        group, _, name = key.rpartition(".")
        if name in rivals and f"{group}.steps" in keys_of(StageSettings):
            is_limit = str(value).strip("0.") != ""
            merged |= {f"{group}.{rivals[name]}": 0} if is_limit else {}
    return merged | {current_name(key): value for key, value in changes.items()}
