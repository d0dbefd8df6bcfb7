"""Where the engine puts handicap stones when the choice is its own."""

import math

from alphago.go.handicap import handicap_points, most_fixed_stones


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
