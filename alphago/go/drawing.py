"""A board as text for a terminal, and as a picture for a notebook."""

import numpy as np
from numpy.typing import NDArray

from alphago.go.handicap import handicap_points, most_fixed_stones
from alphago.go.vertex import COLUMNS, PASS

_MARKS = {1: "X", -1: "O", 0: "."}


def star_points(size: int) -> list[int]:
    """The points that a board marks with a dot."""
    stars = min(most_fixed_stones(size), 9 if size >= 15 else 5)
    return handicap_points(size, stars) if stars else []


def as_text(stones: NDArray[np.int8], last: int = PASS) -> str:
    """Black is X and White is O. The `last` move stands in parentheses."""
    size = len(stones)
    letters = "   " + " ".join(COLUMNS[:size])
    lines = [letters]
    for row in range(size):
        marks = list(" " + " ".join(_MARKS[stone] for stone in stones[row].tolist()) + " ")
        if last != PASS and last // size == row:
            column = last % size
            marks[2 * column], marks[2 * column + 2] = "(", ")"
        lines.append(f"{size - row:2}{''.join(marks)}{size - row}")
    return "\n".join([*lines, letters])


def as_svg(stones: NDArray[np.int8], last: int = PASS) -> str:
    """A wooden board with coordinates, and a ring on the `last` move."""
    size = len(stones)
    span = size + 1.2

    def circle(point: int, radius: float, style: str) -> str:
        return f'<circle cx="{point % size}" cy="{point // size}" r="{radius}" {style}/>'

    grid = "".join(f"M0 {i}H{size - 1}M{i} 0V{size - 1}" for i in range(size))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1.3 -1.3 {span} {span}" '
        f'width="{180 + 16 * size}" font-family="sans-serif" font-size=".4" text-anchor="middle">',
        f'<rect x="-1.3" y="-1.3" width="{span}" height="{span}" rx=".2" fill="#e2b96f"/>',
        f'<path d="{grid}" stroke="#4a3a1e" stroke-width=".035" stroke-linecap="square"/>',
    ]
    for i in range(size):
        parts.append(f'<text x="{i}" y="-.7" fill="#4a3a1e">{COLUMNS[i]}</text>')
        parts.append(f'<text x="-.85" y="{i + 0.14:.2f}" fill="#4a3a1e">{size - i}</text>')
    parts += [circle(point, 0.09, 'fill="#4a3a1e"') for point in star_points(size)]
    for point in np.flatnonzero(stones).tolist():
        fill = "#1c1c1c" if stones.flat[point] > 0 else "#fafafa"
        parts.append(circle(point, 0.47, f'fill="{fill}" stroke="#333" stroke-width=".025"'))
    if last != PASS:
        parts.append(circle(last, 0.22, 'fill="none" stroke="#d9482b" stroke-width=".08"'))
    return "".join([*parts, "</svg>"])
