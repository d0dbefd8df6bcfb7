"""Importing the user's own code, by its MODULE:NAME.

A run or a weights file may come from a stranger, so what it names is imported only if allowed.
"""

import re
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from alphago.errors import AlphaGoError

NAMED = re.compile(r"\w+(\.\w+)*:\w+(\.\w+)*")

_allowed: set[str] = set()


def allow(*names: str) -> None:
    """The user has named these, so files may too, for as long as this process lasts."""
    _allowed.update(names)


def allowed() -> frozenset[str]:
    return frozenset(_allowed)


def import_allowed(name: str) -> Any:
    """Import what a file names. Raises AlphaGoError, with the way to allow it, unless it is."""
    if name not in _allowed:
        raise AlphaGoError(
            f"this needs the code {name}, which a file names and you have not. "
            f"If you trust it, add --allow {name}, or in Python call alphago.allow({name!r})"
        )
    return import_named(name)


def import_named(name: str) -> Any:
    """The current folder is searched last. Raises AlphaGoError if there is no such thing."""
    if not NAMED.fullmatch(name):
        raise AlphaGoError(f"{name!r} is not MODULE:NAME, as in mypackage.module:Mine")
    sys.path += {str(Path.cwd())} - {*sys.path}
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise AlphaGoError(f"cannot import {name}: {error}") from None
