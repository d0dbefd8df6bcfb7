"""Many games of one board size, as arrays. Games are stored, and planes are made when drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from alphago.datasets.actions import unpack
from alphago.go.game import Game, from_rows, replayed


class Split(IntEnum):
    """The side of the split that a whole game falls on."""

    TRAIN = 0
    VALIDATION = 1
    TEST = 2


COUNTED_BY = {"actions": "lengths", "plies": "kept", "targets": "kept", "values": "kept"}
"""The arrays that have many rows for each game, with the array that says how many."""


@dataclass(frozen=True)
class GameTable:
    """G games, and the S positions in them that are there to be learned from.

    A position is a game and a ply, which is the number of moves played before it.
    """

    size: int
    actions: NDArray[np.int16]
    """The set-up stones and then the moves of each game, packed, end to end."""
    lengths: NDArray[np.int32]
    """[G] The number of actions."""
    setup: NDArray[np.int32]
    """[G] How many of the actions are set-up stones."""
    komi: NDArray[np.float32]
    """[G] All that White is given, a handicap's compensation included. NaN where unknown."""
    result: NDArray[np.float32]
    """[G] 1 if Black won, -1 if White did, 0 for a draw. NaN where unknown."""
    key: NDArray[np.uint64]
    """[G] The game's identity: a hash of an expert game's moves, or a self-play game's number."""
    split: NDArray[np.uint8]
    """[G] A Split."""
    margin: NDArray[np.float32] | None = None
    """[G] Expert games only: Black's lead as the record has it. NaN unless it was counted."""
    owners: NDArray[np.int8] | None = None
    """[G, points] Self-play only: the colour that had each point at the end, or 0."""
    kept: NDArray[np.int32] | None = None
    """[G] Self-play only: the number of kept positions. Otherwise, all but passes are kept."""
    plies: NDArray[np.int32] | None = None
    """[S] Self-play only: the plies of the kept positions, game after game."""
    targets: NDArray[np.float16] | None = None
    """[S, points + 1] Search games only: the search's policy, with pass last."""
    values: NDArray[np.float16] | None = None
    """[S] Search games only: the mover's result, blended with what the later searches found."""
    would_resign: NDArray[np.int8] | None = None
    """[G] Search games only: the colour that would have resigned but played on, or 0."""
    generation: NDArray[np.int32] | None = None
    """[G] Search games only: the generation that played it. -1 for other networks, or unknown."""

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def starts(self) -> NDArray[np.int64]:
        """[G] Where each game begins in `actions`."""
        return np.cumsum(self.lengths, dtype=np.int64) - self.lengths

    @property
    def move_counts(self) -> NDArray[np.int32]:
        """[G] The number of moves, which leaves out the set-up stones."""
        return self.lengths - self.setup

    def game(self, index: int, moves: int | None = None, komi: float | None = None) -> Game:
        """One game after so many moves, by default all. `komi` replaces its own."""
        start, setup = int(self.lengths[:index].sum()), self.setup[index]
        line = from_rows(np.stack(unpack(self.actions[start : start + self.lengths[index]]), 1))
        komi = float(self.komi[index]) if komi is None else komi
        return replayed(self.size, komi, line[:setup], line[setup:][:moves])

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The arrays that the table has, by name."""
        found = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: array for name, array in found.items() if isinstance(array, np.ndarray)}

    def where(self, wanted: NDArray[np.bool_]) -> Self:
        """The games for which `wanted`, [G], is true."""
        counts = {name: getattr(self, counter) for name, counter in COUNTED_BY.items()}
        masks = {
            name: np.repeat(wanted, count) for name, count in counts.items() if count is not None
        }
        chosen = {name: array[masks.get(name, wanted)] for name, array in self.arrays().items()}
        return type(self)(self.size, **chosen)

    def of(self, split: Split) -> Self:
        """The games on one side of the split."""
        return self.where(self.split == split)

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        """One table of the games of several, which must be alike and at least one."""
        parts = [table.arrays() for table in tables]
        joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return cls(tables[0].size, **joined)
