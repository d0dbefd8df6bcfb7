"""Both sides' clocks, kept by the engine itself and corrected whenever the client tells it."""

from dataclasses import replace

from alphago.go.clock import Clock
from alphago.go.vertex import Colour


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
        self.restart()

    def __getitem__(self, colour: Colour) -> Clock | None:
        return self._left[colour]

    def agree(self, start: Clock | None) -> None:
        """Give both sides this time, now and in later games."""
        self._start, self._agreed = start, True
        self.restart()

    def restart(self) -> None:
        self._left = dict.fromkeys(Colour, self._start)

    def correct(self, colour: Colour, seconds: float, count: int) -> None:
        """Take the client's word: main time if `count` is 0, or else stones or periods left."""
        if self._agreed and self._start is None:
            return
        start = self._start or Clock(0.0)
        if count == 0:
            self._left[colour] = replace(start, main=seconds)
        elif start.periods:
            # Some clients tell the time when the last move was made, and the next period is whole.
            self._left[colour] = Clock(0.0, min(seconds or start.period, start.period), count)
        else:
            period, stones = max(start.period, seconds), max(start.stones, count)
            self._left[colour] = Clock(0.0, period, 0, stones, period - seconds, stones - count)

    def charge(self, colour: Colour, seconds: float) -> None:
        """Count a move. A side that ran out of time plays on, in its last period if it has any."""
        if clock := self._left[colour]:
            spent = Clock(0.0, clock.period, min(clock.periods, 1), clock.stones)
            self._left[colour] = clock.after(seconds) or spent
