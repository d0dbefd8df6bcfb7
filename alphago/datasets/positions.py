"""The positions of a table of games, replayed and encoded when they are drawn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphago.core import Position, RolloutPolicy, encode, ownership_by_playouts, play_out, replay
from alphago.datasets.actions import unpack
from alphago.datasets.endings import in_light_of_the_record
from alphago.datasets.table import GameTable
from alphago.go.symmetry import SYMMETRIES, images, sources
from alphago.go.vertex import PASS

Indices = NDArray[np.integer[Any]]
Judge = Callable[[NDArray[np.uint64], NDArray[np.float32]], NDArray[np.float32]]
"""From planes and komi to the logits of ownership."""

PLAYOUTS = 6
"""How many playouts estimate who owns the points at the end of an expert's game."""
SUREST = 0.98
MOST_ENDINGS_KEPT = 2**17


class Positions:
    """Those that the table keeps, or else every one in which a stone was played.

    `komi` stands in where a game's own is unknown. The ends of expert games are estimated by
    playouts, until they have a judge.
    """

    def __init__(self, table: GameTable, komi: float = 7.5) -> None:
        self.table = table
        self.starts = table.starts
        self.komi = np.nan_to_num(table.komi, nan=komi)
        numbers = np.arange(len(table), dtype=np.int32)
        if table.kept is not None and table.plies is not None:
            self.games, self.plies = np.repeat(numbers, table.kept), table.plies
        else:
            plies = np.arange(len(table.actions)) - np.repeat(
                self.starts + table.setup, table.lengths
            )
            is_stone = (plies >= 0) & (unpack(table.actions)[1] != PASS)
            self.games = np.repeat(numbers, table.lengths)[is_stone]
            self.plies = plies[is_stone].astype(np.int32)
        self._judge: Judge | None = None
        self._judges_name = ""
        self._endings: dict[int, NDArray[np.float16]] = {}

    def __len__(self) -> int:
        return len(self.games)

    def draw(self, indices: Indices, random: np.random.Generator | None = None) -> "Sample":
        """These positions, each under a random symmetry if there is a generator."""
        count = len(indices)
        symmetries = random.integers(SYMMETRIES, size=count) if random else np.zeros(count)
        return Sample(self, indices, symmetries.astype(np.uint8))

    def spread(self, most: int) -> Indices:
        """A fixed random choice of at most so many positions, for measuring."""
        return np.sort(
            np.random.default_rng(0).choice(len(self), min(most, len(self)), replace=False)
        )

    def in_batches(self, indices: Indices, length: int = 128) -> Iterator["Sample"]:
        """These positions, so many at a time and under no symmetry."""
        return (self.draw(indices[at : at + length]) for at in range(0, len(indices), length))

    def replay(self, games: Indices, plies: NDArray[np.int32]) -> list[Position]:
        table = self.table
        starts, setup = self.starts[games], table.setup[games]
        return replay(table.size, table.actions, starts, setup, plies, self.komi[games])

    def judge_by(self, judge: Judge, name: str) -> None:
        """From now on it says how the games ended. A judge of that name is asked once a game."""
        if name != self._judges_name:
            self._judge, self._judges_name, self._endings = judge, name, {}

    def endings(self, games: Indices) -> NDArray[np.float32]:
        """[N, points] The logits that Black had each point at the end of an expert's game."""
        kept, wanted = self._endings, games.tolist()
        new = [game for game in dict.fromkeys(wanted) if game not in kept]
        judged = dict(zip(new, self._judged(np.array(new)), strict=True)) if new else {}
        if len(kept) < MOST_ENDINGS_KEPT:
            kept |= judged
        return np.array([judged[g] if g in judged else kept[g] for g in wanted], np.float32)

    def _judged(self, games: Indices) -> NDArray[np.float16]:
        lasts = self.replay(games, self.table.move_counts[games] - 1)
        if self._judge:
            logits = self._judge(*encode(lasts, np.zeros(len(lasts), np.uint8)))
            return (logits * [[last.to_play] for last in lasts]).astype(np.float16)
        owners = [ownership_by_playouts(last, PLAYOUTS, seed=0).ravel() for last in lasts]
        return np.asarray(np.arctanh(SUREST * np.array(owners)), np.float16)


@dataclass(frozen=True)
class Sample:
    """N positions. Arrays are turned by the symmetries, and are for the side to move."""

    source: Positions
    indices: Indices
    symmetries: NDArray[np.uint8]
    komi_change: NDArray[np.float64] | None = None
    """[N] Points for the mover. The result is then that of the count, as if play were the same."""

    def part(self, rows: slice) -> "Sample":
        arrays = self.indices, self.symmetries, self.komi_change
        parts: list[Any] = [None if array is None else array[rows] for array in arrays]
        return Sample(self.source, *parts)

    @cached_property
    def games(self) -> NDArray[np.int32]:
        return self.source.games[self.indices]

    @cached_property
    def positions(self) -> list[Position]:
        """The positions as they were played, under no symmetry."""
        return self.source.replay(self.games, self.source.plies[self.indices])

    @cached_property
    def inputs(self) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
        """The planes [N, size, size] and the komi [N]."""
        planes, komi = encode(self.positions, self.symmetries)
        return planes, komi if self.komi_change is None else (komi + self.komi_change).astype("f4")

    def colours(self) -> NDArray[np.int16]:
        """[N] The side to move, as the record has it."""
        return unpack(self.source.table.actions[self._places()])[0]

    def moves(self) -> NDArray[np.intp]:
        """[N] The move that was played, with a pass as the column after the last point."""
        return self._moves_ahead(np.array([0]))[:, 0]

    def next_moves(self, count: int) -> NDArray[np.intp]:
        """[N, count] The moves after that one. Past the end of the game they are passes."""
        return self._moves_ahead(1 + np.arange(count))

    def results(self) -> NDArray[np.float32]:
        """[N] z: 1 for a win, -1 for a loss and 0 for a draw. NaN if result or komi is unknown."""
        if self.komi_change is not None:
            return np.asarray(np.sign(self.leads()) + 0 * self._recorded(self.source.table.result))
        return self._recorded(self.source.table.result)

    def rolled_out(
        self, policy: RolloutPolicy, rollouts: int, seed: int = 0
    ) -> NDArray[np.float32]:
        """[N] The mean result of so many rollouts."""
        results = np.sign(play_out(policy, self.positions, rollouts, seed))
        return np.asarray(results.mean(1) * self.colours(), np.float32)

    def ownership(self) -> NDArray[np.float32]:
        """[N, points] 1 where the mover had the point at the end. In expert games, an estimate."""
        return self._ownership

    def leads(self) -> NDArray[np.float32]:
        """[N] The mover's points at the end: the recorded margin, or else a count of the owners."""
        margins, komi = self._recorded(self.source.table.margin), self.inputs[1]
        on_the_board = margins + self.source.komi[self.games] * self.colours()
        return np.asarray(
            np.where(np.isnan(margins), self.ownership().sum(1), on_the_board) + komi, np.float32
        )

    def policies(self) -> NDArray[np.float32]:
        """[N, points + 1] The search's policy, or where there was none the move that was played."""
        table = self.source.table
        if table.targets is None:
            return np.asarray(self.moves()[:, None] == np.arange(table.size**2 + 1), np.float32)
        return self._turned(table.targets[self.indices])

    def values(self) -> NDArray[np.float32]:
        """[N] The TD(λ) returns of a search game, and otherwise the results."""
        values = self.source.table.values
        return self.results() if values is None else np.asarray(values[self.indices], np.float32)

    @cached_property
    def _ownership(self) -> NDArray[np.float32]:
        source, colours = self.source, self.colours()
        if source.table.owners is not None:
            return self._turned(source.table.owners[self.games] * colours[:, None])
        logits = self._turned(source.endings(self.games) * colours[:, None])
        recorded = (self._recorded(column) for column in (source.table.result, source.table.margin))
        return in_light_of_the_record(logits, -source.komi[self.games] * colours, *recorded)

    def _recorded(self, column: NDArray[np.float32] | None) -> NDArray[np.float32]:
        """A game's result or margin, for the mover. It says nothing without the game's komi."""
        figures = np.nan if column is None else column[self.games]
        known = np.where(np.isnan(self.source.table.komi[self.games]), np.nan, figures)
        return (known * self.colours()).astype(np.float32)

    def _moves_ahead(self, ahead: Indices) -> NDArray[np.intp]:
        table = self.source.table
        places = self._places()[:, None] + ahead
        ends = (self.source.starts[self.games] + table.lengths[self.games])[:, None]
        _, points = unpack(table.actions[np.minimum(places, ends - 1)])
        points[places >= ends] = PASS
        return np.asarray(images(table.size)[self.symmetries[:, None], points])

    def _places(self) -> NDArray[np.int64]:
        source = self.source
        first_moves = source.starts[self.games] + source.table.setup[self.games]
        return first_moves + source.plies[self.indices]

    def _turned(self, rows: NDArray[Any]) -> NDArray[np.float32]:
        order = sources(self.source.table.size)[self.symmetries, : rows.shape[1]]
        return np.take_along_axis(rows, order, axis=1).astype(np.float32)
