"""The C++ core: all that runs for each move or each simulation. `_core.pyi` documents it."""

from alphago.core._core import *  # noqa: F403
