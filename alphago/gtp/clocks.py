"""Both sides' clocks, kept by the engine itself and corrected whenever the client tells it."""

import math
from collections import deque
from dataclasses import replace
from statistics import fmean

from alphago.go.clock import Clock
from alphago.go.vertex import Colour

MOVES_REMEMBERED = 16
LAG_OF_A_LOST_PERIOD = 0.1
"""As a share of the period. A client that tells only whole periods gives no better measure."""


def canadian(main: float, period: float, stones: int) -> Clock | None:
    """A clock as `time_settings` gives it. A period for no stones, or no time at all, is none."""
    if not period:
        return Clock(main) if main else None
    return Clock(main, period, stones=stones) if stones else None


def byo_yomi(main: float, period: float, periods: int) -> Clock | None:
    """A Japanese clock, which without periods is sudden death."""
    return Clock(main, period, periods) if period and periods else canadian(main, 0, 0)


class Clocks:
    """What each side has left. None is unlimited time."""

    def __init__(self) -> None:
        self._start: Clock | None = None
        self._agreed = False
        self._overruns = deque([0.0], MOVES_REMEMBERED)
        self._delays = deque([0.0] * 4, MOVES_REMEMBERED)
        self._lost_to_lag = 0.0
        self.restart()

    def __getitem__(self, colour: Colour) -> Clock | None:
        clock = self._left[colour]
        return clock and replace(clock, lag=self._lag)

    @property
    def _lag(self) -> float:
        """The engine's own, and the line's. Clients round to seconds, which cancels in a mean."""
        return max(self._overruns) + max(fmean(self._delays), 0) + self._lost_to_lag

    def agree(self, start: Clock | None) -> None:
        """Give both sides this time, now and in later games."""
        self._start, self._agreed = start, True
        self.restart()

    def restart(self) -> None:
        self._left = dict.fromkeys(Colour, self._start)
        self._just_charged: set[Colour] = set()

    def correct(self, colour: Colour, seconds: float, count: int) -> None:
        """Take the client's word: main time if `count` is 0, or else stones or periods left."""
        if self._agreed and self._start is None:
            return
        start, reckoned = self._start or Clock(0.0), self._left[colour]
        if count == 0:
            self._left[colour] = replace(start, main=seconds)
        elif start.periods:
            # Some clients tell the time when the last move was made, and the next period is whole.
            self._left[colour] = Clock(0.0, min(seconds or start.period, start.period), count)
        else:
            period, stones = max(start.period, seconds), max(start.stones, count)
            self._left[colour] = Clock(0.0, period, 0, stones, period - seconds, stones - count)
        if reckoned and colour in self._just_charged and (told := self._left[colour]):
            self._compare(reckoned, told)
        self._just_charged.discard(colour)

    def _compare(self, reckoned: Clock, told: Clock) -> None:
        if told.periods < reckoned.periods:
            self._lost_to_lag += LAG_OF_A_LOST_PERIOD * told.period
        elif told.main or (told.stones_played and told.stones_played == reckoned.stones_played):
            self._delays.append(reckoned.limit - told.limit)

    def charge(self, colour: Colour, seconds: float, allowed: float = math.inf) -> None:
        """Count a move. A side that ran out of time plays on, in its last period if it has any."""
        if clock := self._left[colour]:
            self._overruns.append(max(seconds - allowed, 0))
            self._just_charged.add(colour)
            spent = Clock(0.0, clock.period, min(clock.periods, 1), clock.stones)
            self._left[colour] = clock.after(seconds) or spent
