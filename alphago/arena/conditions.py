"""What all the games of a tournament have in common."""

import re

from pydantic import Field

from alphago.errors import AlphaGoError
from alphago.go.clock import Clock
from alphago.go.vertex import MAX_SIZE, MIN_SIZE
from alphago.run.settings import Settings

_SECONDS = r"(\d{1,7}(?:\.\d+)?)"
_COUNT = r"([1-9]\d{0,3})"
_CLOCK = re.compile(rf"{_SECONDS}(?:\+(?:{_COUNT}x{_SECONDS}|{_SECONDS}/{_COUNT}))?")


class Conditions(Settings):
    """Games can be rated together only if all of these are the same."""

    size: int = Field(ge=MIN_SIZE, le=MAX_SIZE)
    komi: float = Field(7.5, ge=-1000, le=1000)
    handicap: int = Field(0, ge=0)
    clock: Clock | None = None
    seed: int = 0
    opening_moves: int | None = Field(0, ge=0)
    """None takes all the moves of each SGF record."""
    openings: str | None = None
    """A digest of the openings that came from SGF files."""

    def __str__(self) -> str:
        handicap = f", handicap {self.handicap}" if self.handicap else ""
        clock = f"clock {write_clock(self.clock)}" if self.clock else "no clock"
        if self.openings:
            openings = "openings from SGF files"
        elif self.opening_moves:
            openings = f"{self.opening_moves}-move openings from seed {self.seed}"
        else:
            openings = "no openings"
        return f"{self.size}×{self.size}, komi {self.komi:g}{handicap}, {clock}, {openings}"

    def differences(self, new: "Conditions") -> list[str]:
        """A phrase for each condition that `new` changes."""

        def written(value: object) -> str:
            return write_clock(value) if isinstance(value, Clock) else str(value).lower()

        return [
            "other SGF openings"
            if key == "openings"
            else f"{key.replace('_', ' ')} {written(old)}, not {written(getattr(new, key))}"
            for key, old in self
            if old != getattr(new, key)
        ]


def parse_clock(text: str) -> Clock:
    """Read seconds: `300` is sudden death, `300+3x10` byo-yomi, and `300+60/10` Canadian."""
    if found := _CLOCK.fullmatch(text.strip()):
        main, periods, period, canadian, stones = found.groups("")
        overtime = period or canadian
        if float(overtime or main) > 0:
            return Clock(float(main), float(overtime or 0), int(periods or 0), int(stones or 0))
    raise AlphaGoError(
        f"{text!r} is not a clock. In seconds: 300 is sudden death, 300+3x10 adds three periods "
        "of byo-yomi, and 300+60/10 adds Canadian periods of 10 moves"
    )


def write_clock(clock: Clock) -> str:
    """The inverse of `parse_clock`."""
    if clock.stones:
        return f"{clock.main:g}+{clock.period:g}/{clock.stones}"
    return f"{clock.main:g}" + (f"+{clock.periods}x{clock.period:g}" if clock.periods else "")
