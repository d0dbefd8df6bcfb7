"""A game's identity, and the side of the split that follows from it.

Both are part of the dataset format: a change would move games from one side to the other.
"""

from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike, NDArray

from alphago.datasets.table import Split
from alphago.go.symmetry import images
from alphago.go.vertex import PASS
from alphago.records.record import Record


def key_of(record: Record) -> int:
    """A 64-bit hash of the stones and moves, the same under the eight symmetries.

    The order of the set-up stones, and the passes at the end, make no difference.
    """
    stones = np.flatnonzero(record.rows[:, 1] != PASS)
    colours, points = record.rows[: stones[-1] + 1 if len(stones) else 0].T
    turned = ((images(record.size)[:, points] + 1) * colours).astype("<i2")
    turned[:, : record.setup_count].sort(axis=1)
    least = min(image.tobytes() for image in turned)
    return int.from_bytes(blake2b(least, digest_size=8).digest(), "little")


def split_of(keys: ArrayLike, validation: float, test: float) -> NDArray[np.uint8]:
    """[G] Each key's Split, given the shares. Keys may be hashes or consecutive numbers."""
    mixed = np.array(keys, np.uint64, ndmin=1) + np.uint64(0x9E3779B97F4A7C15)  # SplitMix64
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    place = (mixed >> np.uint64(11)) / 2.0**53
    sides = [place < test, place < test + validation]
    return np.select(sides, [Split.TEST, Split.VALIDATION], Split.TRAIN).astype(np.uint8)
