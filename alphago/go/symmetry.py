"""The eight symmetries of the board, numbered as the core numbers them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

SYMMETRIES = 8


@cache
def images(size: int) -> NDArray[np.intp]:
    """[8, points + 1]: where each point goes under each symmetry. Pass, the last, stays.

    Bit 0 of a symmetry mirrors the columns, bit 1 the rows, and bit 2 then transposes.
    """
    table = np.full((SYMMETRIES, size * size + 1), size * size, np.intp)
    for symmetry in range(SYMMETRIES):
        row, column = np.divmod(np.arange(size * size), size)
        if symmetry & 1:
            column = size - 1 - column
        if symmetry & 2:
            row = size - 1 - row
        table[symmetry, :-1] = column * size + row if symmetry & 4 else row * size + column
    table.flags.writeable = False
    return table


@cache
def sources(size: int) -> NDArray[np.intp]:
    """[8, points + 1]: the inverse of `images`, so that `row[sources(size)[s]]` turns a row."""
    table = np.argsort(images(size), axis=1)
    table.flags.writeable = False
    return table
