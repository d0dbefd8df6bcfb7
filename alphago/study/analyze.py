"""Reviewing a game: the lead after each move, and the points that each move lost."""

from dataclasses import dataclass, replace
from math import isnan
from statistics import fmean
from typing import Any

import numpy as np

from alphago.go.game import Game
from alphago.go.scoring import Count
from alphago.go.vertex import Colour, to_vertex
from alphago.players.counting import informed_count
from alphago.players.thinker import Thinker
from alphago.records.record import Record, Terms
from alphago.records.values import parse_margin
from alphago.search.analysis import Analysis, Candidate

USUAL_VISITS = 400
MOST_MISTAKES = 8
SMALLEST_MISTAKE = 3.0
LONGEST_LINE = 10
PHASES = {"opening": 0.14, "middle": 0.42, "endgame": np.inf}
"""Each ends after so many moves for a point of the board: 50 and 151 on 19×19."""


@dataclass(frozen=True)
class Standing:
    """Black's prospects in one position."""

    win: float
    lead: float
    value: float | None = None
    rollout: float | None = None


@dataclass(frozen=True)
class Verdict:
    """What the search makes of one move of the game. Its own choice loses nothing."""

    number: int
    """The first move is 1."""
    colour: Colour
    move: str
    loss: float
    """How much of the mover's win rate it gave up."""
    points: float
    best_line: tuple[str, ...]
    """What the search would have played in its place."""


@dataclass(frozen=True)
class Review:
    """`standings[n]` is for the position after n moves."""

    size: int
    terms: Terms
    standings: tuple[Standing, ...]
    verdicts: tuple[Verdict, ...]
    count: Count | None
    """Of the last position, if the game was played out."""
    colour: Colour | None = None
    """Whose mistakes are wanted, if not both sides'."""
    threshold: float | None = None
    """Every loss of so many points is a mistake. Without one, only the largest few are."""

    @property
    def mistakes(self) -> list[Verdict]:
        """Worst first."""
        least = SMALLEST_MISTAKE if self.threshold is None else max(self.threshold, 1e-9)
        costly = (v for v in self.verdicts if v.points >= least and self.colour in (None, v.colour))
        most = MOST_MISTAKES if self.threshold is None else None
        return sorted(costly, key=lambda verdict: -verdict.points)[:most]

    def summary(self, colour: Colour) -> dict[str, float | None]:
        """A player's agreement with the search, and points lost on a move, in all and by phase."""
        own = [verdict for verdict in self.verdicts if verdict.colour is colour]
        figures: dict[str, list[float]] = {name: [] for name in PHASES}
        for verdict in own:
            phase = next(n for n, end in PHASES.items() if verdict.number <= end * self.size**2)
            figures[phase].append(verdict.points)
        figures["mean_loss"] = [verdict.points for verdict in own]
        figures["agreement"] = [verdict.best_line[:1] == (verdict.move,) for verdict in own]
        means = {name: round(fmean(each), 3) if each else None for name, each in figures.items()}
        return {"moves": len(own)} | means

    def as_json(self) -> dict[str, Any]:
        return {
            "win_rates": [round(each.win, 4) for each in self.standings],
            "leads": [round(each.lead, 2) for each in self.standings],
            "mistakes": [
                vars(each)
                | {"colour": each.colour.letter}
                | {"loss": round(each.loss, 4), "points": round(each.points, 2)}
                for each in self.mistakes
            ],
            "players": {colour.letter: self.summary(colour) for colour in Colour},
            "komi": self.terms.komi,
            "rules": self.terms.rules,
            "notes": list(self.terms.assumed),
        }


class Reviewer:
    """Searches a record's main line, a position at a time, by default with the player's budget."""

    def __init__(
        self, record: Record, thinker: Thinker, terms: Terms, visits: int | None = None
    ) -> None:
        self._record, self._thinker, self._terms, self._visits = record, thinker, terms, visits
        self._games, self._moves = record.games(terms), record.moves
        self._standings: list[Standing] = []
        self._weighed: list[tuple[Candidate | None, Candidate | None]] = []
        self.positions = len(self._moves) + 1

    def step(self) -> Standing:
        """Search the next of the `positions`."""
        game, number, thinker = next(self._games), len(self._standings), self._thinker
        if number < len(self._moves):
            analysis, played = thinker.weigh(game, self._moves[number].point, self._visits)
            self._weighed.append((next(iter(analysis.candidates), None), played))
        else:
            analysis = (
                thinker.think(game, visits=self._visits) if self._visits else thinker.analyze(game)
            )
        self._standings.append(_for_black(analysis, game.to_play))
        return self._standings[-1]

    def finish(self) -> Review:
        record, standings = self._record, list(self._standings)
        if count := _final_count(record, record.game(terms=self._terms)):
            win = float(np.sign(count.lead) + 1) / 2
            standings[-1] = replace(standings[-1], win=win, lead=count.lead)
        verdicts = tuple(map(self._verdict, range(1, self.positions)))
        return Review(record.size, self._terms, tuple(standings), verdicts, count)

    def _verdict(self, number: int) -> Verdict:
        (colour, point), (best, played) = self._moves[number - 1], self._weighed[number - 1]
        move, line = to_vertex(point, self._record.size), best.line[:LONGEST_LINE] if best else ()
        if not best or best.move == move:
            return Verdict(number, colour, move, 0, 0, line)
        if played:
            rate, lead = played.win_rate, played.score_lead or 0.0
        else:  # The tree has no move that fills an own eye, or repeats a position.
            after = self._standings[number]
            rate, lead = 0.5 + colour * (after.win - 0.5), colour * after.lead
        loss, points = max(best.win_rate - rate, 0), max((best.score_lead or 0) - lead, 0)
        return Verdict(number, colour, move, loss, points, line)


def _final_count(record: Record, game: Game) -> Count | None:
    if not (game.is_over or record.winner == "draw" or not isnan(parse_margin(record.result))):
        return None
    count = informed_count(game)
    return None if count.is_rough else count


def _for_black(analysis: Analysis, mover: Colour) -> Standing:
    value, rollout = (
        None if rate is None else 0.5 + mover * (rate - 0.5)
        for rate in (analysis.value_rate, analysis.rollout_rate)
    )
    win = 0.5 + mover * (analysis.win_rate - 0.5)
    return Standing(win, mover * (analysis.score_lead or 0.0), value, rollout)
