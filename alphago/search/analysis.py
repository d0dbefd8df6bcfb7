"""What a search thinks of a position."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphago.go.vertex import PASS, Colour


@dataclass(frozen=True)
class Candidate:
    """One move at the root. Rates run from 0 to 1, for the side to move."""

    move: str
    visits: int
    prior: float
    win_rate: float
    lcb: float
    """The win rate less two standard errors: the bound by which the default search chooses."""
    line: tuple[str, ...]
    """The most visited continuation, starting with the move itself."""
    score_lead: float | None = None
    """The mover's expected lead in points after this move."""
    value_rate: float | None = None
    rollout_rate: float | None = None


class Avoid(NamedTuple):
    """Points that a side may not play in the first `depth` moves of a search."""

    colour: Colour
    points: frozenset[int]
    depth: int

    @classmethod
    def all_but(cls, colour: Colour, points: Iterable[int], depth: int, size: int) -> "Avoid":
        return cls(colour, frozenset(range(PASS, size**2)).difference(points), depth)


@dataclass(frozen=True)
class Analysis:
    """The state of a search. Rates run from 0 to 1, for the side to move."""

    visits: int
    win_rate: float
    value_rate: float | None
    """The win rate by the value network alone, where the search uses one."""
    rollout_rate: float | None
    """The win rate by rollouts alone, unless the spec says mix=0 or the source has none."""
    candidates: tuple[Candidate, ...]
    """The moves that were visited, best first."""
    priors: NDArray[np.float32]
    """[size, size] from the top left: P for every point."""
    score_lead: float | None = None
    """The mover's expected lead in points: by the network, or else by rollouts, or else None."""

    def __str__(self) -> str:
        lead = _lead(self.score_lead, ", lead {:+.1f}")
        lines = [f"{self.visits} visits, win rate {self.win_rate:.1%}{lead}"]
        lines += [
            f"{c.move:>5} {c.visits:7} visits  win rate {c.win_rate:6.1%}"
            + _lead(c.score_lead, "  lead {:+6.1f}")
            + f"  prior {c.prior:6.1%}  "
            + " ".join(c.line[:8])
            for c in self.candidates[:5]
        ]
        return "\n".join(lines)


def _lead(lead: float | None, form: str) -> str:
    return "" if lead is None else form.format(lead)
