"""The input planes as the core packs them: one word for each point, in which bit k is plane k."""

import numpy as np
from numpy.typing import NDArray

Planes = NDArray[np.uint64]
"""[N, size, size]"""

FEATURES = "alphago-2016"
"""The name of this feature set in a weights file."""

POLICY_PLANES = 48
VALUE_PLANES = 49
_STONES = np.uint64(0b11)
_LIBERTIES_AFTER_MOVE = np.uint64(0xFF << 36)
_LADDER_CAPTURE = np.uint64(1 << 44)
_SENSIBLE = np.uint64(1 << 46)


def unpacked(planes: Planes) -> NDArray[np.float32]:
    """[N, 49, size, size] of 0 and 1."""
    bits = np.arange(VALUE_PLANES, dtype=np.uint64)[:, None, None]
    return (planes[:, None] >> bits & np.uint64(1)).astype(np.float32)


def occupied(planes: Planes) -> NDArray[np.bool_]:
    """[N, points]: where there is a stone of either colour."""
    return (planes.reshape(len(planes), -1) & _STONES).astype(np.bool_)


def legal(planes: Planes) -> NDArray[np.bool_]:
    """[N, points]: where the side to move may play."""
    return (planes.reshape(len(planes), -1) & _LIBERTIES_AFTER_MOVE).astype(np.bool_)


def sensible(planes: Planes) -> NDArray[np.bool_]:
    """[N, points]: where it may play without filling an eye of its own."""
    return (planes.reshape(len(planes), -1) & _SENSIBLE).astype(np.bool_)


def ladder_captures(planes: Planes) -> NDArray[np.bool_]:
    """[N, points]: where it wins a ladder."""
    return (planes.reshape(len(planes), -1) & _LADDER_CAPTURE).astype(np.bool_)
