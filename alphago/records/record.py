"""What was understood of one game's record."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphago.go.game import Game, Move, from_rows, replayed
from alphago.go.vertex import Colour, to_vertex
from alphago.records.values import Winner


@dataclass(frozen=True, eq=False)
class Record:
    """A game's main line, in which every move is legal, and the facts that came with it."""

    size: int
    rows: NDArray[np.int16]
    """[N, 2] The colour and the point of each set-up stone, and then of each move."""
    setup_count: int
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

    def game(self, moves: int | None = None) -> Game:
        """The game after that many moves, by default all, with the next mover to play.

        An unknown komi becomes 7.5, or 0.5 with a handicap.
        """
        usual = 0.5 if self.handicap else 7.5
        komi, line = usual if self.komi is None else self.komi, self.moves
        game = replayed(self.size, komi, self.setup, line[:moves], self.handicap)
        played = len(game.moves)
        game.to_play = line[played].colour if played < len(line) else self.to_play
        return game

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
