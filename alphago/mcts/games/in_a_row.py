"""Three in a row: for two players on 3×3, and for three on 5×5."""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

MARKS = "XOV"


@dataclass(frozen=True, slots=True)
class NoughtsAndCrosses:
    """An action is a cell's number, from 0 at the top left."""

    side: ClassVar[int] = 3
    players: ClassVar[int] = 2
    cells: str = "." * 9
    winner: int | None = None

    def current_player(self) -> int:
        return (len(self.cells) - self.cells.count(".")) % self.players

    def legal_actions(self) -> list[int]:
        return [cell for cell, mark in enumerate(self.cells) if mark == "."]

    def child(self, action: int) -> Self:
        mark = MARKS[player := self.current_player()]
        cells = self.cells[:action] + mark + self.cells[action + 1 :]
        wins = any(cells[a] == cells[b] == mark for a, b in _partners(self.side)[action])
        return type(self)(cells, player if wins else None)

    def is_terminal(self) -> bool:
        return self.winner is not None or "." not in self.cells

    def max_utility(self) -> float:
        return 1

    def returns(self) -> list[float]:
        loss = 0 if self.winner is None else -1 / (self.players - 1)
        return [1 if player == self.winner else loss for player in range(self.players)]

    def __str__(self) -> str:
        shown = [f"{cell if mark == '.' else mark:>3}" for cell, mark in enumerate(self.cells)]
        return "\n".join(
            "".join(shown[at : at + self.side]) for at in range(0, len(shown), self.side)
        )


@dataclass(frozen=True, slots=True)
class ThreeInARow(NoughtsAndCrosses):
    side: ClassVar[int] = 5
    players: ClassVar[int] = 3
    cells: str = "." * 25


@cache
def _partners(side: int) -> list[list[list[int]]]:
    """For each cell, the pairs of others that make a row with it."""
    rows = [
        [(row + i * down) * side + column + i * across for i in range(3)]
        for row in range(side)
        for column in range(side)
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + 2 * down < side and 0 <= column + 2 * across < side
    ]
    return [
        [[c for c in row if c != cell] for row in rows if cell in row] for cell in range(side**2)
    ]
