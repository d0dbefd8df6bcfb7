"""Points are `row * size + column` from the top left, and -1 is a pass. Black is 1 and White -1.

Bad arguments raise ValueError, or TypeError where the type is wrong.
"""

import numpy as np
from numpy.typing import NDArray

class Position:
    """A board with the history that the rules and the features need."""

    komi: float
    """All that White is given: komi and any compensation for a handicap."""
    to_play: int
    def __init__(self, size: int, komi: float = 0.0) -> None: ...
    def copy(self) -> Position: ...
    @property
    def size(self) -> int: ...
    @property
    def moves(self) -> int: ...
    @property
    def passes(self) -> int:
        """The number of passes in a row that were just played."""
    @property
    def is_over(self) -> bool:
        """Whether two passes or the cap of 3 × points + 20 moves ended the game."""
    @property
    def hash(self) -> int:
        """A hash of the stones alone."""
    @property
    def last_captured(self) -> int:
        """The number of stones that the last move took."""
    def stones(self) -> NDArray[np.int8]:
        """[size, size]: the colour on each point, or 0."""
    def owners(self) -> NDArray[np.int8]:
        """[size, size]: who has each point by area, with every stone alive."""
    def score(self) -> float:
        """Black's lead by area, with every stone alive."""
    def objection(self, point: int, colour: int) -> str | None:
        """Why the move is illegal, or None."""
    def sensible_moves(self) -> NDArray[np.int16]:
        """The legal points that fill no eye of the side to move."""
    def random_move(self, seed: int) -> int:
        """A uniformly drawn sensible move, or a pass where there is none."""
    def play(self, point: int, colour: int, superko: bool = True) -> None: ...
    def place(self, point: int, colour: int) -> None:
        """Add a set-up stone, which must leave every chain a liberty."""
    def replay(self, actions: NDArray[np.int16], setup: int = 0) -> None:
        """Play `colour * (point + 2)` actions, the first `setup` of them as set-up stones.

        Repeated positions are allowed. After a ValueError, `moves` counts the legal moves.
        """

def count_position(
    position: Position, playouts: int, seed: int
) -> tuple[NDArray[np.float32], NDArray[np.int8], NDArray[np.int8]]:
    """Play the board out. Returns the `ownership`, `status` and `owners` of `go.scoring.Count`."""
