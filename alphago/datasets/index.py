"""The numbered shards of a self-play job: their index, their merging, and games by their place."""

import math
from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from alphago.datasets.shards import numbers_of, read_shard, shard_paths, write_shard
from alphago.datasets.table import GameTable
from alphago.errors import DamagedFile
from alphago.run.files import read_as, write_json

VERSION = 1
MERGED_AT_ONCE = 8
LARGE_BYTES = 4 * 2**20
"""A shard of this size is left as it is."""


class Shard(NamedTuple):
    first: int
    stop: int
    bytes: int

    @property
    def name(self) -> str:
        return f"{self.first:010}-{self.stop - 1:010}.h5"

    @property
    def games(self) -> int:
        return self.stop - self.first

    @property
    def tier(self) -> float:
        """Shards merge within their tier, so that a game is rewritten only a few times."""
        return (
            int(math.log(self.games + 0.5, MERGED_AT_ONCE))
            if self.bytes < LARGE_BYTES
            else math.inf
        )


class Index:
    """What `index.json` says. The shards' names are the truth, and `survey` goes back to them.

    Anyone may read. Whoever writes must hold the lock of the job's ledger.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / "index.json"
        self.shards: list[Shard] = []
        try:
            self.shards = read_as(dict[str, list[Shard]], self._path, VERSION)["shards"]
        except (FileNotFoundError, DamagedFile, KeyError):
            self.survey()

    @property
    def games(self) -> int:
        return sum(shard.games for shard in self.shards)

    def survey(self) -> None:
        """List the folder afresh. No shard is opened."""
        known, self.shards = {shard.name: shard for shard in self.shards}, []
        for path in shard_paths(self._folder):
            if numbers := numbers_of(path):
                with suppress(FileNotFoundError):  # Merged just now.
                    shard = known.get(path.name)
                    self.shards.append(
                        shard or Shard(numbers.start, numbers.stop, path.stat().st_size)
                    )

    def tidy(self) -> None:
        """Survey, delete what a killed writer left, and merge what is due."""
        self.survey()
        names = {shard.name for shard in self.shards}
        for path in self._folder.glob("*.h5*"):
            if path.suffix == ".tmp" or (numbers_of(path) and path.name not in names):
                path.unlink()
        self._merge()

    def add(self, numbers: range, table: GameTable) -> None:
        insort(self.shards, self._write(numbers.start, numbers.stop, table))
        self._merge()

    def read(self, places: Sequence[range]) -> GameTable:
        """The games at these places, counted in order of their numbers over those that are held."""
        try:
            return GameTable.join([table for span in places for table in self._tables(span)])
        except FileNotFoundError:
            before = self.shards
            self.survey()
            if self.shards == before:
                raise
            return self.read(places)

    def _tables(self, span: range) -> Iterator[GameTable]:
        starts = list(accumulate((shard.games for shard in self.shards), initial=0))
        for i in range(bisect_right(starts, span.start) - 1, len(self.shards)):
            if starts[i] >= span.stop:
                return
            games = slice(max(span.start - starts[i], 0), span.stop - starts[i])
            yield read_shard(self._folder / self.shards[i].name, games)

    def _write(self, first: int, stop: int, table: GameTable) -> Shard:
        path = self._folder / Shard(first, stop, 0).name
        write_shard(path, table)
        return Shard(first, stop, path.stat().st_size)

    def _merge(self) -> None:
        """The merged shard is in place before its parts go, and readers skip what it covers."""
        while rows := self._due():
            paths = [self._folder / shard.name for shard in self.shards[rows]]
            table = GameTable.join([read_shard(path) for path in paths])
            merged = self._write(self.shards[rows][0].first, self.shards[rows][-1].stop, table)
            self.shards[rows] = [merged]
            for path in paths:
                path.unlink()
        write_json(self._path, {"shards": self.shards}, VERSION)

    def _due(self) -> slice | None:
        """Neighbours without a gap, of which enough are of one tier and none of a higher."""
        tiers = [shard.tier for shard in self.shards]
        for tier in sorted(set(tiers) - {math.inf}):
            start = peers = 0
            for i, shard in enumerate(self.shards):
                if tiers[i] > tier or (i and shard.first != self.shards[i - 1].stop):
                    start, peers = i + (tiers[i] > tier), 0
                peers += tiers[i] == tier
                if peers == MERGED_AT_ONCE:
                    return slice(start, i + 1)
        return None
