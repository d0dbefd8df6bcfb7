"""Timing in alternating rounds, and the table of results."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any


@dataclass(frozen=True)
class Measurement:
    """Medians over the rounds. `low` and `high` are the least and the greatest ratio."""

    measure: str
    size: int
    ours: float
    unit: str
    against: str = ""
    theirs: float | None = None
    ratio: float | None = None
    low: float | None = None
    high: float | None = None

    def cells(self) -> list[str]:
        cells = [self.measure, f"{self.size}×{self.size}", f"{_number(self.ours)} {self.unit}"]
        if self.theirs is not None:
            cells.append(f"{self.against}: {_number(self.theirs)}")
        if self.ratio is not None:
            spread = f" ({self.low:.2f}–{self.high:.2f})" if self.low != self.high else ""
            cells.append(f"{self.ratio:.2f}×{spread}")
        return cells + [""] * (5 - len(cells))


Rate = Callable[[int], float]
"""Takes the number of a round, and times it."""


@dataclass(frozen=True)
class Rounds:
    count: int
    seconds: float

    def compare(
        self,
        measure: str,
        size: int,
        unit: str,
        ours: Rate,
        against: str = "",
        theirs: Rate | None = None,
    ) -> Measurement:
        """Time both in turn, so that a machine whose speed drifts treats them alike."""
        if theirs is None:
            return Measurement(measure, size, median(map(ours, range(self.count))), unit)
        pairs = [(ours(number), theirs(number)) for number in range(self.count)]
        ratios = [a / b for a, b in pairs]
        own, other = (median(rates) for rates in zip(*pairs, strict=True))
        return Measurement(
            measure, size, own, unit, against, other, median(ratios), min(ratios), max(ratios)
        )


@dataclass(frozen=True)
class Bench:
    processor: str
    path: str
    signature: str
    rows: list[Measurement]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        table = [["Measure", "Board", "Ours", "Against", "Ratio (spread)"]]
        table += [row.cells() for row in self.rows]
        facts = {"Processor": self.processor, "Networks": self.path, "Signature": self.signature}
        return "\n".join(
            [*(f"{name:11}{fact}" for name, fact in facts.items()), "", *aligned(table)]
        )


def aligned(table: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.2f}"
