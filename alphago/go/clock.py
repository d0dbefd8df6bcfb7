"""One side's game clock: sudden death, Japanese byo-yomi, or Canadian overtime."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Clock:
    """The time that one side has left, in seconds.

    With no `period` it is sudden death. With `stones`, overtime is Canadian: that many moves in
    each period. Otherwise it is byo-yomi, with `periods` of them left.
    """

    main: float
    period: float = 0.0
    periods: int = 0
    stones: int = 0
    period_used: float = 0.0
    """How much of the current Canadian period is gone."""
    stones_played: int = 0
    """How many moves of the current Canadian period have been made."""
    lag: float = 0.0
    """How much longer than its search a move has lately taken."""

    @property
    def limit(self) -> float:
        """The longest that the next move can take without losing on time."""
        if self.stones:
            return self.main + self.period - self.period_used
        return self.main + self.period * self.periods

    def after(self, seconds: float) -> "Clock | None":
        """The clock after a move that took `seconds`, or None if the time ran out."""
        if seconds > self.limit:
            return None
        if seconds <= self.main:
            return replace(self, main=self.main - seconds)
        over = seconds - self.main
        if not self.stones:
            lost = min(int(over // self.period), self.periods - 1)
            return replace(self, main=0.0, periods=self.periods - lost)
        if self.stones_played + 1 >= self.stones:
            return replace(self, main=0.0, period_used=0.0, stones_played=0)
        used, played = self.period_used + over, self.stones_played + 1
        return replace(self, main=0.0, period_used=used, stones_played=played)
