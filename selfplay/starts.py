"""Where self-play games begin. A network judges only the kinds of position that it has seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from alphago.core import Position, SelfPlayGame, encode, futile_ladder_moves
from alphago.datasets.actions import Actions, pack, unpack
from alphago.datasets.positions import Positions
from alphago.datasets.shards import read_dataset
from alphago.datasets.table import GameTable, Split
from alphago.go.handicap import handicap_points, most_fixed_stones
from alphago.networks.planes import ladder_captures
from alphago.run.folder import Run
from alphago.run.zero_config import Starts
from alphago.search.games_in_step import table_of

POINTS_A_STONE = 13
"""About what a handicap stone is worth."""
NEARBY = 2


class Start(NamedTuple):
    position: Position
    actions: Actions
    """What leads to it: the set-up stones, and then the moves."""
    setup: int = 0

    @property
    def moves(self) -> int:
        return len(self.actions) - self.setup

    def then(self, actions: Actions) -> "Start":
        position = self.position.copy()
        position.replay(np.stack(unpack(actions), 1))
        return Start(position, np.append(self.actions, actions), self.setup)

    def after(self, point: int) -> "Start":
        return self.then(pack(self.position.to_play, [point]))


@dataclass(frozen=True)
class Starter:
    size: int
    komi: float
    shares: Starts
    experts: Positions | None = None

    @classmethod
    def of(cls, run: Run, shares: Starts) -> "Starter":
        """Raises AlphaGoError if it needs expert games, and the run has none."""
        config, experts = run.config, None
        if shares.expert_starts:
            experts = Positions(read_dataset(run.require("data")).of(Split.TRAIN), config.komi)
        return cls(config.size, config.komi, shares, experts)

    def draw(self, random: np.random.Generator) -> Start:
        handicap, expert, odd = random.random(3)
        if handicap < self.shares.handicap_starts and most_fixed_stones(self.size):
            return self._with_a_handicap(random)
        if not self.experts or expert >= self.shares.expert_starts:
            return Start(Position(self.size, self.komi), np.empty(0, np.int16))
        return self._from(self.experts, odd, random)

    def draw_from(self, positions: Positions, random: np.random.Generator) -> Start:
        """One of these, with blunders as often as an expert's."""
        return self._from(positions, random.random(), random)

    def _from(self, positions: Positions, odd: float, random: np.random.Generator) -> Start:
        sample = positions.draw(random.integers(len(positions), size=1))
        (game,), (position,), table = sample.games, sample.positions, positions.table
        first, setup = positions.starts[game], int(table.setup[game])
        start = Start(position, table.actions[first : first + setup + position.moves], setup)
        start = _with_blunders(start, random) if odd < self.shares.odd_starts else start
        return self.draw(random) if start.position.is_over else start

    def _with_a_handicap(self, random: np.random.Generator) -> Start:
        """Half of them give White some or all of the stones' worth, so that either side may win."""
        stones = int(random.integers(2, most_fixed_stones(self.size) + 1))
        compensation = round(random.integers(2) * random.uniform(0, POINTS_A_STONE * stones))
        position = Position(self.size, 0.5 + stones + compensation)
        points = handicap_points(self.size, stones)
        for point in points:
            position.place(point, 1)
        position.to_play = -1
        return Start(position, pack(1, points), stones)


def _with_blunders(start: Start, random: np.random.Generator) -> Start:
    """Some steps of a lost ladder, if there is one. Otherwise a random move or two: near the last,
    or anywhere, or thrown away on the edge or in a corner.
    """
    if futile := futile_ladder_moves(start.position):
        for _ in range(random.integers(1, 7)):
            start = start.after(futile[0])
            planes, _ = encode([start.position], np.zeros(1, np.uint8))
            hunts = np.flatnonzero(ladder_captures(planes)).tolist()
            chased = (start.after(x) for x in hunts if _distance(x, futile[0], start) == 1)
            if not (further := next(chased, None)) or random.random() < 0.1:
                break
            if not (futile := futile_ladder_moves((start := further).position)):
                break
        return start
    for _ in range(2):
        moves, size, kind = start.position.sensible_moves(), start.position.size, random.random()
        anywhere = moves
        if start.moves and kind < 0.4:
            last = int(unpack(start.actions[-1:])[1][0])
            moves = moves[[_distance(move, last, start) <= NEARBY for move in moves]]
        elif kind > 0.6:
            from_edge = np.minimum(
                np.divmod(moves, size), size - 1 - np.array(np.divmod(moves, size))
            )
            moves = moves[from_edge.sum(0) <= 2 if kind > 0.85 else from_edge.min(0) == 0]
        moves = moves if len(moves) else anywhere
        start = start.after(int(random.choice(moves))) if len(moves) else start
        if random.random() < 0.7:
            break
    return start


def _distance(one: int, other: int, start: Start) -> int:
    size = start.position.size
    return int(abs(one // size - other // size) + abs(one % size - other % size))


def table_from(starts: Sequence[Start], games: Sequence[SelfPlayGame], **columns: Any) -> GameTable:
    """Finished games with what led to their starts."""
    actions = [
        np.append(start.actions, game.actions()) for start, game in zip(starts, games, strict=True)
    ]
    return table_of(
        games,
        actions=np.concatenate(actions),
        lengths=np.array([len(each) for each in actions], np.int32),
        setup=np.array([start.setup for start in starts], np.int32),
        **columns,
    )
