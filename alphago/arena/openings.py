"""The positions that games start from. Each is played twice, once with either colour."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from alphago.arena.conditions import Conditions
from alphago.console import say
from alphago.datasets.actions import pack
from alphago.errors import AlphaGoError
from alphago.go.game import Game, to_rows
from alphago.go.symmetry import images
from alphago.records.sources import read_records

_TRIES_FOR_A_NEW_ONE = 30


def choose_openings(
    conditions: Conditions, paths: Sequence[Path], count: int
) -> tuple[Conditions, list[Game]]:
    """Read the openings of `paths`, or draw `count`. Returns the conditions that now name them."""
    if not paths:
        if conditions.opening_moves is None:
            usual = _usual_moves(conditions.size)
            conditions = conditions.model_copy(update={"opening_moves": usual})
        return conditions, seeded_openings(conditions, count)
    if conditions.handicap:
        raise AlphaGoError("openings from SGF files bring their own stones: give no --handicap")
    openings = recorded_openings(paths, conditions.size, conditions.komi, conditions.opening_moves)
    if len(openings) < count:
        say(f"The files hold {len(openings)} of the {count} openings needed, so some repeat.")
    return conditions.model_copy(update={"openings": _digest(openings)}), openings


def seeded_openings(conditions: Conditions, count: int) -> list[Game]:
    """Draw openings that differ, even under symmetry, for as long as the board has new ones.

    A larger `count` gives the same openings and then more.
    """
    random = Random(conditions.seed)
    openings, seen = [], set()
    for _ in range(count):
        for _ in range(_TRIES_FOR_A_NEW_ONE if conditions.opening_moves else 1):
            game = _draw(conditions, random)
            if (shape := _shape(game)) not in seen:
                break
        seen.add(shape)
        openings.append(game)
    return openings


def recorded_openings(
    paths: Sequence[Path], size: int, komi: float, moves: int | None
) -> list[Game]:
    """The different positions after the first `moves`, or all, of each record of this size."""
    openings: dict[bytes, Game] = {}
    for record in read_records(paths):
        if (
            record.size == size
            and not (game := record.game(moves, record.terms(rules="chinese"))).is_over
        ):
            game.komi = komi
            openings.setdefault(_shape(game), game)
    if not openings:
        raise AlphaGoError(
            f"there is no unfinished {size}×{size} game in {', '.join(map(str, paths))}. "
            "To take the start of whole games, give --opening-moves"
        )
    if moves is None and (longest := max(len(g.moves) for g in openings.values())) > size**2 / 3:
        say(f"An opening has {longest} moves. To take only the first few, give --opening-moves.")
    return list(openings.values())


def _usual_moves(size: int) -> int:
    """Enough moves for thousands of openings on 9×9, and fewer where they would decide a game."""
    return 4 if size >= 9 else 2 if size >= 5 else 0


def _digest(openings: Sequence[Game]) -> str:
    """A short text that changes when the openings or their order do."""
    text = " ".join(
        f"{game.to_play.letter}{game.handicap}{pack(*to_rows(game.setup + game.moves).T).tolist()}"
        for game in openings
    )
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _draw(conditions: Conditions, random: Random) -> Game:
    """Play moves that a person might: on the third line or above, and apart from other stones.

    On a large board they stay on the third and fourth lines, where games begin.
    """
    size = conditions.size
    game = Game(size, conditions.komi, conditions.handicap)
    rows, columns = np.divmod(np.arange(size * size), size)
    line = 1 + np.minimum.reduce([rows, columns, size - 1 - rows, size - 1 - columns])
    plausible = (line >= (3 if size >= 7 else 2)) & (line <= (4 if size >= 13 else size))
    for _ in range(conditions.opening_moves or 0):
        stones = np.flatnonzero(game.stones())[:, None]
        distance = abs(rows - rows[stones]) + abs(columns - columns[stones])
        nearest = distance.min(0, initial=size)
        apart = np.flatnonzero(plausible & (nearest >= max(size // 4, 2)))
        points = apart if len(apart) else np.flatnonzero((line >= 2) & (nearest >= 1))
        # `random()` is the one method whose sequence Python promises to keep.
        point = int(points[int(random.random() * len(points))]) if len(points) else None
        if point is None or not game.is_legal(point):
            break
        game.play(point)
    return game


def _shape(game: Game) -> bytes:
    """The same for positions that are turned or mirrored copies of each other."""
    turned = game.stones().ravel()[images(game.size)[:, :-1]]
    return game.to_play.letter.encode() + min(bytes(stones.tobytes()) for stones in turned)
