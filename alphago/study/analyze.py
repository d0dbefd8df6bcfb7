"""Reviewing a game: the win rate after each move, and the moves that lost the most of it."""

from dataclasses import dataclass
from typing import Any

from alphago.console import progress
from alphago.go.vertex import Colour, to_vertex
from alphago.players.player import Player
from alphago.records.record import Record

MOST_MISTAKES = 8
SMALLEST_MISTAKE = 0.05
LONGEST_LINE = 10


@dataclass(frozen=True)
class Rates:
    """Black's chance of winning in one position, as `Analysis` breaks it down."""

    win: float
    value: float | None
    rollout: float | None


@dataclass(frozen=True)
class Verdict:
    """What the search makes of one move of the game."""

    number: int
    """The first move is 1."""
    colour: Colour
    move: str
    loss: float
    """How much of the mover's win rate it gave up. The search's own choice gives up none."""
    best_line: tuple[str, ...]
    """What the search would have played in its place."""


@dataclass(frozen=True)
class Review:
    """`rates[n]` is for the position after n moves."""

    rates: tuple[Rates, ...]
    verdicts: tuple[Verdict, ...]

    @property
    def mistakes(self) -> list[Verdict]:
        """The largest losses, worst first."""
        costly = (verdict for verdict in self.verdicts if verdict.loss >= SMALLEST_MISTAKE)
        return sorted(costly, key=lambda verdict: -verdict.loss)[:MOST_MISTAKES]

    def as_json(self) -> dict[str, Any]:
        return {
            "win_rates": [round(rates.win, 4) for rates in self.rates],
            "mistakes": [
                vars(each) | {"colour": each.colour.letter, "loss": round(each.loss, 4)}
                for each in self.mistakes
            ],
        }


def review_game(record: Record, player: Player) -> Review:
    """Search every position of the main line with the player's own budget."""
    moves, game = record.moves, record.game(0)
    rates, lines = [], []
    with progress("Reviewing", len(moves) + 1) as bar:
        for move in [*moves, None]:
            game.to_play = move.colour if move else record.to_play
            analysis = player.analyze(game)
            value, rollout = (
                None if rate is None else _for_black(rate, game.to_play)
                for rate in (analysis.value_rate, analysis.rollout_rate)
            )
            rates.append(Rates(_for_black(analysis.win_rate, game.to_play), value, rollout))
            lines.append(analysis.candidates[0].line[:LONGEST_LINE] if analysis.candidates else ())
            if move:
                game.play(move.point, move.colour, superko=False)
            bar.update(len(rates))

    verdicts = []
    for index, (colour, point) in enumerate(moves):
        played, best = to_vertex(point, record.size), lines[index]
        drop = colour * (rates[index].win - rates[index + 1].win)
        loss = max(drop, 0.0) if best and best[0] != played else 0.0
        verdicts.append(Verdict(index + 1, colour, played, loss, best))
    return Review(tuple(rates), tuple(verdicts))


def _for_black(rate: float, mover: Colour) -> float:
    return rate if mover is Colour.BLACK else 1 - rate
