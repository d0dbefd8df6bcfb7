"""SameGame: clear a group of two or more like tiles for (n − 2)² points, and the rest fall in."""

from dataclasses import dataclass
from functools import cached_property
from random import Random
from string import ascii_lowercase

SIDE = 6
POINTS_TO_A_RETURN = 200


@dataclass(frozen=True)
class SameGame:
    """An action names a tile of a group, such as "a1" for the bottom left."""

    columns: tuple[str, ...]
    """Each from the bottom up."""
    points: int = 0

    @classmethod
    def dealt(cls, seed: int = 0) -> "SameGame":
        random = Random(seed)
        return cls(tuple("".join(random.choices("#o+", k=SIDE)) for _ in range(SIDE)))

    @cached_property
    def _groups(self) -> dict[str, list[tuple[int, int]]]:
        tiles = {(x, y): t for x, column in enumerate(self.columns) for y, t in enumerate(column)}
        groups = {}
        while tiles:
            colour = tiles.pop(first := next(iter(tiles)))
            group = [first]
            for x, y in group:
                for near in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
                    if tiles.get(near) == colour:
                        group.append(near)
                        del tiles[near]
            if len(group) > 1:
                groups[f"{ascii_lowercase[first[0]]}{first[1] + 1}"] = group
        return groups

    def current_player(self) -> int:
        return 0

    def legal_actions(self) -> list[str]:
        return [*self._groups]

    def child(self, action: str) -> "SameGame":
        gone, columns = self._groups[action], [[*column] for column in self.columns]
        for x, y in gone:
            columns[x][y] = ""
        return SameGame(
            tuple(filter(None, map("".join, columns))), self.points + (len(gone) - 2) ** 2
        )

    def is_terminal(self) -> bool:
        return not self._groups

    def returns(self) -> list[float]:
        return [self.points / POINTS_TO_A_RETURN]

    def __str__(self) -> str:
        rows = [
            f"{y + 1} " + " ".join(c[y : y + 1] or " " for c in self.columns) for y in range(SIDE)
        ]
        return "\n".join(
            [*rows[::-1], f"  {' '.join(ascii_lowercase[:SIDE])}   {self.points} points"]
        )
