"""The end of a game: when to pass, when to resign, and which moves are not worth playing.

A search cares only who wins, and counts a finished game with every stone alive. This adds what
a count by playouts knows: which stones are dead, whose each point is, and whether any is in doubt.
"""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alphago.go.game import Game, position_of
from alphago.go.scoring import IN_DOUBT, NODES, PLAYOUTS, Count, Status, beside, count, ownership
from alphago.go.vertex import PASS, RESIGN, Colour, to_point, to_vertex
from alphago.search.analysis import Analysis

FEW_PLAYOUTS = 8
SOME_PLAYOUTS = 64
PLAYOUT_SECONDS_PER_POINT = 1e-6
SECONDS_PER_NODE = 5e-6
SHARE_OF_TIME = 0.04
"""What one count may take of a move's time."""

SAFE = 0.5
CERTAIN = 0.85
FAR_AHEAD = 0.95
HOPELESS = 0.1
AS_SAFE = 0.02
"""How much win rate a tidier move may cost."""
POINTS_WORTH_HAVING = 2
MOVES_COMPARED = 4
CAPTURES_COMPARED = 12


class EndOfGame:
    """For the side to move. Playouts run only when needed, and few enough for `seconds`."""

    def __init__(self, game: Game, seconds: float = math.inf) -> None:
        self._game, self._colour = game, game.to_play
        self._after_pass = position_of(game).passes > 0
        affordable = SHARE_OF_TIME * seconds / (PLAYOUT_SECONDS_PER_POINT * game.size**2)
        wanted = PLAYOUTS if self._after_pass else SOME_PLAYOUTS
        self._playouts = int(max(min(wanted, affordable), FEW_PLAYOUTS))
        affordable = SHARE_OF_TIME * seconds / SECONDS_PER_NODE
        self._nodes = int(min(NODES * wanted / PLAYOUTS, affordable))

    @cached_property
    def may_pass(self) -> bool:
        """Whether the game is finished, and ends no worse if dead stones are counted as alive.

        By territory they are taken off without play, and the neutral points are worth nothing.
        """
        if self._game.rules.by_territory:
            return self._is_finished
        if not self._is_finished or np.sign(self._colour * self._game.score()) < self._outcome:
            return False
        in_seki = beside(self._count.status == Status.SEKI)
        dame = int(np.count_nonzero((self._count.owners == 0) & ~in_seki))
        return dame == 0 or (self._after_pass and abs(self._count.lead) > dame)

    @property
    def wins_by_passing(self) -> bool:
        return self._after_pass and self.may_pass and self._outcome > 0

    @property
    def barred(self) -> list[int]:
        """The moves that a search should not consider at all."""
        if self.may_pass and self._game.rules.by_territory:  # Each would cost a point.
            is_safe = self._count.territory * self._count.ownership > SAFE
            return np.flatnonzero(is_safe & (self._game.stones() == 0)).tolist()
        return [] if self.may_pass else [PASS]

    @property
    def pointless(self) -> list[int]:
        """In a finished game, the moves that change nothing."""
        return self._pointless() if self._is_finished else []

    def wasteful(self, analysis: Analysis) -> list[int]:
        """When far ahead, the moves that are played for nothing or give points away."""
        if not analysis.candidates or analysis.candidates[0].win_rate < FAR_AHEAD:
            return []
        pointless, best = self._pointless(), analysis.candidates[0]
        safe = (
            each.move for each in analysis.candidates if each.win_rate > best.win_rate - AS_SAFE
        )
        points = [to_point(move, self._game.size) for move in safe]
        points = [point for point in points if point not in (PASS, *pointless)][:MOVES_COMPARED]
        if len(points) < 2:
            return pointless
        areas = {point: _area_after(self._game, point, self._playouts) for point in points}
        enough = max(areas.values()) - POINTS_WORTH_HAVING
        return pointless + [point for point, area in areas.items() if area < enough]

    def final_say(self, move: str, win_rate: float, resign_below: float) -> str:
        """What to answer, given the search's move and the Q below which it would resign."""
        if self._after_pass and self.may_pass and win_rate <= 0.5 * self._outcome + 0.75:
            return "pass"
        gives_up = 2 * win_rate - 1 < resign_below and not self._is_handicap_opening
        if gives_up or win_rate < HOPELESS:
            # Where the count is not lost, every move looks bad because each one spoils something.
            if (
                self._is_finished
                and self._outcome >= 0
                and (self._game.rules.by_territory or self._colour * self._game.score() >= 0)
            ):
                return "pass"
            if gives_up:
                return RESIGN
            if self.may_pass:
                return "pass"
        return move

    @cached_property
    def _count(self) -> Count:
        return count(self._game, self._playouts, nodes=self._nodes)

    @property
    def _outcome(self) -> int:
        return int(np.sign(self._colour * self._count.lead))

    @cached_property
    def _is_finished(self) -> bool:
        """Whether every point is one side's, or lies between living stones."""
        if self._is_handicap_opening:
            return False  # Playouts give Black the whole board, but White has yet to try.
        if np.mean(np.abs(ownership(self._game, FEW_PLAYOUTS)) < 0.6) > 0.5:
            return False  # A glance is enough for most of the game.
        return self._count.doubt == 0

    @property
    def _is_handicap_opening(self) -> bool:
        game = self._game
        stones = [colour for colour, point in game.setup + game.moves if point != PASS]
        is_given = game.handicap > 0 or stones[:2] == [Colour.BLACK] * 2
        has_white = any(stone.colour is Colour.WHITE for stone in game.setup)
        is_early = len(game.moves) < game.size**2 / 3
        return self._colour is Colour.WHITE and is_given and not has_white and is_early

    def _pointless(self) -> list[int]:
        """The empty points of either territory, but for those that capture where it must."""
        owners, likely = self._count.owners, self._count.ownership
        is_empty = self._game.stones() == 0
        is_settled = (np.abs(likely) > CERTAIN) | (owners * likely > IN_DOUBT)
        if self._is_finished and not self.may_pass:
            is_settled &= ~beside(_dead_opponents(self._game, self._count))
        pointless = set(np.flatnonzero(is_empty & is_settled).tolist())
        is_any_left = not pointless.issuperset(position_of(self._game).sensible_moves().tolist())
        return sorted(pointless) if self.may_pass or is_any_left else []


def cleanup_move(game: Game) -> str:
    """A move towards capturing the opponent's dead stones, or "pass" once there are none."""
    dead = _dead_opponents(game, count(game))
    moves = [point for point in np.flatnonzero(beside(dead)).tolist() if game.is_legal(point)]
    if dead.any() and not moves:  # A ko is in the way.
        moves = position_of(game).sensible_moves().tolist()
    areas = {point: _area_after(game, point, SOME_PLAYOUTS) for point in moves[:CAPTURES_COMPARED]}
    return to_vertex(max(areas, key=areas.__getitem__, default=PASS), game.size)


def _dead_opponents(game: Game, counted: Count) -> NDArray[np.bool_]:
    is_opponents = game.stones() == game.to_play.opponent
    return np.asarray((counted.status == Status.DEAD) & is_opponents)


def _area_after(game: Game, point: int, playouts: int) -> float:
    """The mover's expected lead on the board."""
    after = game.copy()
    after.play(point)
    return game.to_play * float(ownership(after, playouts).sum())
