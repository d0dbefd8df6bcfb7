"""Wald's sequential probability ratio test: is the new player stronger than the old?"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from alphago.errors import AlphaGoError

ERROR_RATE = 0.05
"""The chance of a wrong verdict when the true gain lies on either bound."""
THRESHOLD = math.log((1 - ERROR_RATE) / ERROR_RATE)
WIDEST_BOUND = 2000


@dataclass(frozen=True)
class SprtResult:
    """Where a test between a gain of `elo0` and one of `elo1` stands after `games`."""

    player: str
    elo0: float
    elo1: float
    games: int
    llr: float
    """The log-likelihood ratio. The test ends when it reaches ±THRESHOLD."""
    result: Literal["stronger", "not stronger", "undecided"]


def check_bounds(elo0: float, elo1: float) -> None:
    """Refuse bounds that no games could tell apart."""
    if not -WIDEST_BOUND <= elo0 < elo1 <= WIDEST_BOUND:
        raise AlphaGoError(
            f"the test's bounds must rise and lie within ±{WIDEST_BOUND} Elo, as in 0,50"
        )


def sequential_test(player: str, scores: Iterable[float], elo0: float, elo1: float) -> SprtResult:
    """Weigh the new `player`'s scores, in the order of the schedule, until they decide.

    The test looks only after each second game, when an opening has had both colours.
    """
    p0, p1 = (1 / (1 + 10 ** (-elo / 400)) for elo in (elo0, elo1))
    win, loss = math.log(p1 / p0), math.log((1 - p1) / (1 - p0))
    games, llr = 0, 0.0
    for games, score in enumerate(scores, 1):
        llr += score * win + (1 - score) * loss
        if games % 2 == 0 and abs(llr) >= THRESHOLD:
            return SprtResult(
                player, elo0, elo1, games, llr, "stronger" if llr > 0 else "not stronger"
            )
    return SprtResult(player, elo0, elo1, games, llr, "undecided")
