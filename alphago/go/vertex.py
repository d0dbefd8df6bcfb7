"""Colours, and the two names of a place on the board.

People and GTP use a *vertex*, such as "D4" or "pass". Arrays use a *point*: `row * size + column`
from the top left, with PASS as -1, which is also the last column of a row of move probabilities.
"""

import re
from enum import IntEnum

from alphago.errors import AlphaGoError

PASS = -1
RESIGN = "resign"
COLUMNS = "ABCDEFGHJKLMNOPQRST"
MIN_SIZE = 2
MAX_SIZE = 19


class Colour(IntEnum):
    """A side. Multiplying by it turns a result for Black into a result for that side."""

    BLACK = 1
    WHITE = -1

    @property
    def opponent(self) -> "Colour":
        return Colour.WHITE if self is Colour.BLACK else Colour.BLACK

    @property
    def letter(self) -> str:
        return "B" if self is Colour.BLACK else "W"

    @classmethod
    def parse(cls, text: str) -> "Colour":
        """Read "b", "black", "w" or "white", in either case."""
        for colour in cls:
            if text.upper() in (colour.letter, colour.name):
                return colour
        raise AlphaGoError(f"{text!r} is not a colour: use black or white")


def to_vertex(point: int, size: int) -> str:
    """Name a point as people do."""
    if point == PASS:
        return "pass"
    row, column = divmod(point, size)
    return f"{COLUMNS[column]}{size - row}"


def to_point(vertex: str, size: int) -> int:
    """Read a vertex in either case. Raises AlphaGoError if it is none, or is off the board."""
    text = vertex.strip().upper()
    if text == "PASS":
        return PASS
    if not re.fullmatch(r"[A-HJ-Z][0-9]{1,2}", text):
        raise AlphaGoError(f"{vertex!r} is not a vertex such as D4 or pass")
    column, line = COLUMNS.find(text[0]), int(text[1:])
    if not (0 <= column < size and 1 <= line <= size):
        raise AlphaGoError(f"{text} is off the {size}×{size} board")
    return (size - line) * size + column
