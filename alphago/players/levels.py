"""The levels of `search`, from a child's first game upwards.

A weak level overlooks moves, as people do, and plays the likeliest of the rest. So its mistakes
are moves that somebody might have played. docs/players.md has the strength of each.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PLAUSIBLE = 0.001
"""The least prior of a move that a level may fall back on."""


class Level(NamedTuple):
    visits: int
    sight: float = 1.0
    """The chance that it notices a move."""
    resigns: bool = False

    def overlooked(self, priors: NDArray[np.float32], random: np.random.Generator) -> list[int]:
        """Some of the plausible points, but never all of them."""
        plausible = np.argsort(-priors)[: max(np.count_nonzero(priors > PLAUSIBLE) - 1, 0)]
        return [int(point) for point in plausible if random.random() >= self.sight]


LEVELS = {
    1: Level(2, sight=0.15),
    2: Level(2, sight=0.3),
    3: Level(2, sight=0.5),
    4: Level(2, sight=0.68),
    5: Level(2, sight=0.9),
    6: Level(4),
    7: Level(12),
    8: Level(40, resigns=True),
    9: Level(140, resigns=True),
    10: Level(500, resigns=True),
}
