"""How much of a game's outcome a player foresees, by phase."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphago.datasets.positions import Sample

PHASES = ("1st fifth", "2nd fifth", "3rd fifth", "4th fifth", "last fifth")


@dataclass(frozen=True)
class Skill:
    """1 − the squared error over that of always guessing an even game. None without a position."""

    phase: str
    value: float | None
    value_positions: int
    score: float | None
    score_error: float | None
    """The mean distance from the recorded margin, in points."""
    score_positions: int
    """Those of games that were counted."""


class Forecasts(NamedTuple):
    """[N] each, for the side to move. What is unknown is NaN."""

    values: NDArray[np.float32]
    results: NDArray[np.float32]
    leads: NDArray[np.float32]
    margins: NDArray[np.float32]
    phases: NDArray[np.int32]

    @classmethod
    def of(
        cls, sample: Sample, values: NDArray[np.float32], leads: NDArray[np.float32]
    ) -> "Forecasts":
        table, games, results = sample.source.table, sample.games, sample.results()
        assert table.margin is not None
        margins = np.where(np.isnan(results), np.nan, table.margin[games] * sample.colours())
        lengths = table.move_counts[games]
        phases = len(PHASES) * sample.source.plies[sample.indices] // lengths
        return cls(values, results, leads, margins, phases)

    def skills(self) -> list[Skill]:
        """The whole game's, and then each phase's."""
        parts = [self._skill(name, self.phases == i) for i, name in enumerate(PHASES)]
        return [self._skill("whole game", self.phases >= 0), *parts]

    def _skill(self, phase: str, rows: NDArray[np.bool_]) -> Skill:
        misses = (self.values - self.results)[rows & ~np.isnan(self.values + self.results)]
        is_counted = rows & ~np.isnan(self.leads + self.margins)
        points, even = (self.leads - self.margins)[is_counted], self.margins[is_counted]
        return Skill(
            phase,
            value=1 - float(np.mean(misses**2)) if len(misses) else None,
            value_positions=len(misses),
            score=1 - float(np.sum(points**2) / np.sum(even**2)) if even.any() else None,
            score_error=float(np.abs(points).mean()) if len(points) else None,
            score_positions=len(points),
        )


def as_table(skills: list[Skill]) -> list[str]:
    def shown(figure: float | None, form: str) -> str:
        return "–" if figure is None else format(figure, form)

    row = "  {:<11}{:>12}{:>11}{:>13}{:>12}{:>11}".format
    return [row("", "value skill", "positions", "score skill", "points off", "positions")] + [
        row(
            skill.phase,
            shown(skill.value, ".3f"),
            f"{skill.value_positions:,}",
            shown(skill.score, ".3f"),
            shown(skill.score_error, ".1f"),
            f"{skill.score_positions:,}",
        )
        for skill in skills
    ]
