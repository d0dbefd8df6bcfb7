"""The set-up stones and the moves in a game's nodes, and whether they are legal."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphago.core import Position
from alphago.go.game import Move, from_rows, to_rows
from alphago.go.vertex import PASS, Colour, to_vertex
from alphago.records.refusals import MAX_MOVES, Reason, Refusal, quoted
from alphago.records.syntax import PLAIN_MOVES, Node

Edits = dict[int, dict[int, Colour | None]]
"""After so many moves: what is put on each point, with None for nothing."""

_SETUP = {"AE": None, "AB": Colour.BLACK, "AW": Colour.WHITE}
_PASS_LETTERS = b"tt"
_A = ord("a")


class Stones(NamedTuple):
    setup: dict[int, Colour]
    moves: NDArray[np.int16]
    edits: Edits
    turn: bytes
    """The PL that follows the last move, if any does."""


def read_stones(nodes: Sequence[Node], size: int) -> Stones:
    """Raises Refusal."""
    edits: Edits = {}
    letters = bytearray()  # Three for each move: the colour, the column and the row.
    turns: dict[int, bytes] = {}
    for node in nodes:
        if not _SETUP.keys().isdisjoint(node) and (changes := _changes(node, size)):
            edits.setdefault(len(letters) // 3, {}).update(changes)
        for name, values in node.items():
            if name == PLAIN_MOVES:
                letters += values[0]
            elif name in ("B", "W"):
                for value in values:
                    letters += name.encode() + _move_letters(name, value, len(letters) // 3 + 1)
        if "PL" in node:
            turns[len(letters)] = node["PL"][0].strip()
    setup = {point: colour for point, colour in edits.pop(0, {}).items() if colour}
    return Stones(setup, _to_rows(bytes(letters), size), edits, turns.get(len(letters), b""))


def _changes(node: Node, size: int) -> dict[int, Colour | None]:
    return {
        point: colour
        for name, colour in _SETUP.items()
        for value in dict.fromkeys(node.get(name, ()))
        for point in _points(name, value, size)
    }


def _points(name: str, value: bytes, size: int) -> list[int]:
    """One point, a rectangle of them, or none."""
    letters = b"".join(value.lower().split())
    if letters in (b"", _PASS_LETTERS):
        return []
    if not re.fullmatch(rb"[a-z]{2}(:[a-z]{2})?", letters):
        raise Refusal(Reason.MALFORMED, f"the set-up stone {name}[{quoted(value)}] is not a point")
    left, right = sorted((letters[0] - _A, letters[-2] - _A))
    top, bottom = sorted((letters[1] - _A, letters[-1] - _A))
    if max(right, bottom) >= size:
        message = f"the set-up stone {name}[{quoted(value)}] is off the {size}×{size} board"
        raise Refusal(Reason.SETUP, message)
    return [r * size + c for r in range(top, bottom + 1) for c in range(left, right + 1)]


def _move_letters(name: str, value: bytes, number: int) -> bytes:
    letters = b"".join(value.replace(b"\\", b"").lower().split())
    if letters in (b"", b"pass"):
        return _PASS_LETTERS
    if len(letters) != 2 or not letters.isalpha():
        raise Refusal(Reason.MALFORMED, f"move {number}, {name}[{quoted(value)}], is not a point")
    return letters


def _to_rows(letters: bytes, size: int) -> NDArray[np.int16]:
    if len(letters) > 3 * MAX_MOVES:
        raise Refusal(Reason.LIMIT, f"the game has too many moves: the limit is {MAX_MOVES:,}")
    if not re.fullmatch(rb"(?:[BW][a-z][a-z])*", letters):
        raise Refusal(Reason.MALFORMED, f"{PLAIN_MOVES} is not a property of SGF")
    colours, columns, rows = np.frombuffer(letters, np.uint8).astype(np.int16).reshape(-1, 3).T
    passes = (columns == _PASS_LETTERS[0]) & (rows == _PASS_LETTERS[1])
    outside = (np.maximum(columns, rows) >= _A + size) & ~passes
    if outside.any():
        index = int(outside.argmax())
        move = letters[3 * index : 3 * index + 3].decode()
        message = f"move {index + 1}, {move[0]}[{move[1:]}], is off the {size}×{size} board"
        raise Refusal(Reason.ILLEGAL, message)
    points = np.where(passes, PASS, (rows - _A) * size + columns - _A)
    return np.stack([np.where(colours == ord("B"), 1, -1), points], 1).astype(np.int16)


def check_legal(rows: NDArray[np.int16], setup_count: int, edits: Edits, size: int) -> None:
    """Raise Refusal at the first illegal move. A position may repeat, as Japanese rules allow."""
    setup, moves = rows[:setup_count], rows[setup_count:]
    for first, last in pairwise([0, *edits, len(moves)]):
        position = Position(size)
        try:
            position.replay(setup, len(setup))
        except ValueError:
            after = f" after move {first}" if first else ""
            raise Refusal(Reason.SETUP, f"some set-up stones{after} have no liberties") from None
        try:
            position.replay(moves[first:last])
        except ValueError as error:
            colour, point = from_rows(moves)[first + position.moves]
            move = f"move {first + position.moves + 1}, {colour.letter} {to_vertex(point, size)}"
            raise Refusal(Reason.ILLEGAL, f"{move}, is illegal: {error}") from None
        if last in edits:
            stones = dict(enumerate(position.stones().ravel().tolist())) | edits[last]
            setup = to_rows([Move(Colour(side), point) for point, side in stones.items() if side])
