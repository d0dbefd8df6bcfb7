"""Handicap stones over GTP: which ones count as such, and where the engine puts its own."""

import math
from itertools import zip_longest

from alphago.go.game import Game
from alphago.go.handicap import handicap_points, most_fixed_stones
from alphago.go.vertex import PASS, Colour


def implied_handicap(game: Game) -> int:
    """Black's stones before White's first, however they came, if there are several.

    White's set-up stones, or two of White's moves in a row after them, show a diagram instead.
    """
    if any(colour is Colour.WHITE for colour, _ in game.setup):
        return 0
    stones = len(game.setup)
    for (colour, point), following in zip_longest(game.moves, game.moves[1:]):
        if colour is Colour.BLACK:
            stones += point != PASS
        elif following and following.colour is Colour.WHITE:
            return 0
        elif point != PASS:
            break
    return stones if stones > 1 else 0


def free_handicap_points(size: int, stones: int) -> list[int]:
    """The standard points, and after them the points that are farthest from every stone so far.

    Stones keep off the edge and apart, so a crowded board gets fewer than were asked for.
    """
    standard = min(stones, most_fixed_stones(size))
    places = [divmod(point, size) for point in handicap_points(size, standard)] if standard else []
    margin = 2 if size > 7 else 1 if size > 3 else 0
    lines = range(margin, size - margin)

    def room(place: tuple[int, int]) -> float:
        return min((math.dist(place, taken) for taken in places), default=math.inf)

    while len(places) < stones:
        best = max(((row, column) for row in lines for column in lines), key=room)
        if room(best) <= 1:
            break
        places.append(best)
    return [row * size + column for row, column in places]
