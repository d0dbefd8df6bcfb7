"""Importing what the user has named as MODULE:NAME."""

import re
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from alphago.errors import AlphaGoError

NAMED = re.compile(r"\w+(\.\w+)*:\w+(\.\w+)*")


def import_named(name: str) -> Any:
    """The current folder is searched last. Raises AlphaGoError if there is no such thing."""
    if not NAMED.fullmatch(name):
        raise AlphaGoError(f"{name!r} is not MODULE:NAME, as in mypackage.module:Mine")
    sys.path += {str(Path.cwd())} - {*sys.path}
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise AlphaGoError(f"cannot import {name}: {error}") from None
