"""The standard points for handicap stones."""

from alphago.errors import AlphaGoError


def most_fixed_stones(size: int) -> int:
    """The largest handicap that has standard points on this board."""
    if size < 7:
        return 0
    return 9 if size % 2 and size > 7 else 4


def handicap_points(size: int, stones: int) -> list[int]:
    """The points that GTP prescribes. Raises AlphaGoError where it prescribes none."""
    most = most_fixed_stones(size)
    if not 2 <= stones <= most:
        allowed = f"from 2 to {most} stones" if most else "not possible"
        raise AlphaGoError(f"a fixed handicap on {size}×{size} is {allowed}, not {stones}")
    near = 3 if size >= 12 else 2
    far, middle = size - 1 - near, size // 2
    corners = [(far, near), (near, far), (near, near), (far, far)]
    sides = [(middle, near), (middle, far), (far, middle), (near, middle)]
    has_centre = stones >= 5 and stones % 2 == 1
    places = (corners + sides)[: stones - has_centre] + [(middle, middle)] * has_centre
    return [row * size + column for row, column in places]
