"""The strengths that the page offers, from a beginner's to the player's own."""

from threading import Event
from typing import NamedTuple

import numpy as np

from alphago.go.game import Game, position_of
from alphago.go.vertex import RESIGN, to_vertex
from alphago.players.thinker import Report, Thinker
from alphago.search.analysis import Analysis


class Strength(NamedTuple):
    visits: int | None
    """None leaves the budget to the player."""
    temperature: float = 0.0
    """Above 0, the search decides only when to pass or resign. Stones are drawn from the priors."""


STRENGTHS = {
    "beginner": Strength(32, temperature=1.6),
    "casual": Strength(32, temperature=0.8),
    "club": Strength(32),
    "strong": Strength(500),
    "full": Strength(None),
}


def choose_at(
    strength: Strength,
    thinker: Thinker,
    game: Game,
    stop: Event,
    report: Report,
    random: np.random.Generator,
) -> str:
    """The thinker's move when it is held back to this strength."""
    priors = np.zeros(game.size**2)

    def watch(analysis: Analysis) -> None:
        priors[:] = analysis.priors.ravel()
        report(analysis)

    move = thinker.choose(game, visits=strength.visits, stop=stop, report=watch).move
    is_finishing = position_of(game).passes > 0
    if not strength.temperature or move in ("pass", RESIGN) or is_finishing or not priors.any():
        return move
    weights = priors ** (1 / strength.temperature)
    return to_vertex(int(random.choice(len(weights), p=weights / weights.sum())), game.size)
