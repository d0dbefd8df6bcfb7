"""Which games a tournament holds, and in what order."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple


class Fixture(NamedTuple):
    """One game. It names the same game whoever else enters and however many are played."""

    black: str
    white: str
    opening: int

    def seed(self, tournament_seed: int) -> int:
        """The game's own seed, of 30 bits."""
        digest = hashlib.sha256("\n".join(map(str, (tournament_seed, *self))).encode()).digest()
        return int.from_bytes(digest[:4]) >> 2


def pairs_of(names: Sequence[str], champion: str | None = None) -> list[tuple[str, str]]:
    """A round robin, or the gauntlet of a `champion`. Each pair keeps the order of `names`."""
    return [pair for pair in combinations(names, 2) if champion is None or champion in pair]


def schedule(pairs: Sequence[tuple[str, str]], games: int) -> Iterator[Fixture]:
    """Opening by opening, so that a tournament is balanced wherever it is stopped.

    Of an odd number of games, the first of a pair has Black in the last.
    """
    for opening in range((games + 1) // 2):
        for first, second in pairs:
            yield Fixture(first, second, opening)
            if 2 * opening + 1 < games:
                yield Fixture(second, first, opening)
