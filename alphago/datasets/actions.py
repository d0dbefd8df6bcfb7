"""A move as a dataset stores it: `colour * (point + 2)`, so that a pass has a colour too."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Actions = NDArray[np.int16]


def pack(colours: ArrayLike, points: ArrayLike) -> Actions:
    return np.asarray(np.multiply(colours, np.add(points, 2)), np.int16)


def unpack(actions: Actions) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """The colours and the points."""
    return np.sign(actions), np.abs(actions) - np.int16(2)
