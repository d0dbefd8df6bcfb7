"""How long a move may take, and when its search can stop."""

import math
import time
from typing import NamedTuple

import numpy as np

from alphago.core import Tree
from alphago.go.clock import Clock
from alphago.go.game import Game

MOVES_PER_EMPTY_POINT = 0.35
FEWEST_MOVES_LEFT = 12
RESERVE_PER_POINT = 0.02
"""Seconds of main time that are left for a game that goes on until the board is full."""
LONGEST_OVER_USUAL = 2.5
MARGIN_OVER_LAG = 2
CLOSE = 0.7
"""The second move is close to the first once it has this share of its visits."""


class Allowance(NamedTuple):
    """The seconds for a move: as a rule, and where the choice is close."""

    usual: float
    longest: float
    shortest: float = 0.0
    """What cannot be saved for a later move."""


def allowance(clock: Clock, game: Game) -> Allowance:
    """A share of the main time, and as much of the overtime as is safe. No period is ever lost."""
    points = game.size**2
    empty = points - np.count_nonzero(game.stones())
    spare = max(clock.main - RESERVE_PER_POINT * points, 0.1 * clock.main)
    moves_left = max(MOVES_PER_EMPTY_POINT * empty, FEWEST_MOVES_LEFT)
    usual = spare / moves_left * _weight_of_phase(1 - empty / points)
    overtime = _overtime(clock)
    longest = LONGEST_OVER_USUAL * usual + overtime.longest
    return Allowance(usual + overtime.usual, longest, overtime.shortest)


def _weight_of_phase(filled: float) -> float:
    """Highest in the middle game, when about a third of the board is filled."""
    return float(np.interp(filled, [0, 0.2, 0.45, 0.7], [0.6, 1.4, 1.4, 0.7]))


def _overtime(clock: Clock) -> Allowance:
    left = clock.period - clock.period_used
    stones = max(clock.stones - clock.stones_played, 1)
    margin = min(0.04 * clock.period + 0.04, 1.0, clock.period / 2) + MARGIN_OVER_LAG * clock.lag
    spare = max(left - margin, 0.0)
    share = spare / stones
    is_lost_if_unused = stones == 1 and not clock.main
    return Allowance(share, min(2 * share, (share + spare) / 2), share * is_lost_if_unused)


class Timer:
    """Runs from the moment that it is made, and is asked after each step of a search.

    Where time can be saved, it stops once no move can catch up in visits, and runs long where the
    choice is close: in visits, or because a move with enough of them to be chosen has the better Q.
    """

    def __init__(self, seconds: Allowance | float | None) -> None:
        if not isinstance(seconds, Allowance):
            seconds = Allowance(*[math.inf if seconds is None else seconds] * 3)
        self.usual, self._longest, shortest = seconds
        self._is_thrifty = shortest < self._longest
        self._started = self._asked = time.monotonic()
        self._step = math.inf
        self._first: tuple[float, int] | None = None

    def allows(self, tree: Tree, share: float = 1.0) -> bool:
        """Whether another step fits into this share of the time, and is worth making."""
        now = time.monotonic()
        # One slow step is a hiccup, or other work. Two in a row are the pace.
        step = min(now - self._asked, self._step)
        self._step, self._asked = now - self._asked, now
        left = share * self.usual - (now + step - self._started)
        if not self._is_thrifty:
            return left > 0

        root = tree.report()
        since, visits = self._first = self._first or (now, root.visits)
        if len(root.moves) < 2:
            lead, is_close = root.visits, False
        else:
            first, second, *_ = root.moves
            lead = first.visits - second.visits
            is_close = second.visits >= CLOSE * first.visits or (
                second.q > first.q and 5 * second.visits >= first.visits
            )
        if is_close and share == 1:
            return left + self._longest - self.usual > 0
        if now - since <= self.usual / 10:  # Too soon to know the pace.
            return left > 0
        to_come = (root.visits - visits) / (now - since) * (left + (1 - share) * self.usual)
        return left > 0 and lead <= to_come
