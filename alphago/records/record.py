"""What was understood of one game's record."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphago.go.game import Game, Move, edited, from_rows, replayed
from alphago.go.rules import Rules
from alphago.go.vertex import Colour, to_vertex
from alphago.records.refusals import quoted
from alphago.records.stones import Edits
from alphago.records.values import Winner


class Terms(NamedTuple):
    """How a game is counted, with a sentence for each thing that had to be assumed."""

    komi: float
    rules: Rules
    assumed: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Record:
    """A game's main line, in which every move is legal, and the facts that came with it."""

    size: int
    rows: NDArray[np.int16]
    """[N, 2] The colour and the point of each set-up stone, and then of each move."""
    setup_count: int
    edits: Edits
    to_play: Colour
    """Whose turn it is after the last move."""
    komi: float | None
    """In points, without a handicap's compensation. None where unknown."""
    handicap: int
    winner: Winner | None
    result: str
    """RE as it was written, like all the text below. Empty where the record has none."""
    black: str
    white: str
    black_rank: str
    white_rank: str
    date: str
    rules: str
    notes: tuple[str, ...]
    """Whatever was converted, assumed, left out or not understood."""

    @property
    def setup(self) -> list[Move]:
        return from_rows(self.rows[: self.setup_count])

    @property
    def moves(self) -> list[Move]:
        return from_rows(self.rows[self.setup_count :])

    def terms(self, komi: float | None = None, rules: str | None = None) -> Terms:
        """The komi and the rules: those given, or else the record's, or else the usual ones."""
        komi, assumed = self.komi if komi is None else komi, []
        if not (known := Rules.parse(rules) if rules else Rules.named(self.rules)):
            known = Rules.usual_with(komi)
            lack = f"RU[{quoted(self.rules)}] is not known" if self.rules else "No rules are given"
            usual = "" if komi is None else f", as is usual with a komi of {komi:g}"
            assumed.append(f"{lack}, so it is counted by {known.title()} rules{usual}.")
        if komi is None:
            komi = 0.5 if self.handicap else known.usual_komi
            assumed.append(f"The komi is unknown, so {komi:g} is assumed.")
        return Terms(komi, known, tuple(assumed))

    def game(self, moves: int | None = None, terms: Terms | None = None) -> Game:
        """The game after that many moves, by default all, with the next mover to play.

        Where stones were added or removed, its history begins there.
        """
        *_, last = islice(self._games(terms), None if moves is None else moves + 1)
        return last

    def games(self, terms: Terms | None = None) -> Iterator[Game]:
        """The same for each number of moves, from 0."""
        return (game.copy() for game in self._games(terms))

    def _games(self, terms: Terms | None) -> Iterator[Game]:
        komi, rules, _ = terms or self.terms()
        game = replayed(self.size, komi, self.setup, [], self.handicap, rules)
        for number, (colour, point) in enumerate(self.moves, 1):
            game.to_play = colour
            yield game
            game.play(point, colour, superko=False)
            game = edited(game, self.edits[number]) if number in self.edits else game
        game.to_play = self.to_play
        yield game

    def as_json(self) -> dict[str, Any]:
        """The record with its points as vertices."""
        black, white = (
            sorted(to_vertex(point, self.size) for point in self._stones(colour))
            for colour in Colour
        )
        return {
            "size": self.size,
            "komi": self.komi,
            "handicap": self.handicap,
            "setup_black": black,
            "setup_white": white,
            "moves": [f"{c.letter} {to_vertex(point, self.size)}" for c, point in self.moves],
            "winner": self.winner,
            "black": self.black,
            "white": self.white,
            "notes": list(self.notes),
        }

    def _stones(self, colour: Colour) -> list[int]:
        return [stone.point for stone in self.setup if stone.colour is colour]
