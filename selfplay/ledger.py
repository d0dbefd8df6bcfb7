"""Which games of a job are played, being played, or free, agreed among all who work on it.

The shards' names are the record of what is played, so a deleted shard is simply played again.
The ledger beside them holds the rest: who is playing what, and the time spent.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout
from pydantic import ConfigDict, with_config

from alphago.datasets.index import Index
from alphago.datasets.table import GameTable
from alphago.run.files import read_as, write_json

VERSION = 1
_ENDLESS = 2**62

Span = list[int]
"""The first of some game numbers, and one more than the last."""


@with_config(ConfigDict(extra="forbid"))
@dataclass
class Entries:
    """What the ledger says."""

    held: int = 0
    """The games in shards."""
    free: list[Span] = field(default_factory=list)
    claims: dict[str, list[Span]] = field(default_factory=dict)
    """The games that each driver is playing."""
    seconds: float = 0
    """For how long at least one driver has been at work."""
    written: float = 0
    """When that was last brought up to date."""
    pace: float = 0
    """The seconds that a worker took for each game of the latest shard."""

    @property
    def claimed(self) -> int:
        """The number of games being played."""
        return sum(stop - start for spans in self.claims.values() for start, stop in spans)


class Ledger:
    """One driver's access to the ledger of a folder. `entries` is what it last saw there."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name
        self._lock = FileLock(folder / ".ledger.lock")
        self.entries = Entries()

    def survey(self) -> None:
        """Count the shards afresh, and free the games of drivers that have died."""
        with self._editing() as entries:
            entries.claims = {
                name: spans for name, spans in entries.claims.items() if self._is_alive(name)
            }
            entries.claims.setdefault(self._name, [])
            (index := Index(self._folder)).tidy()
            played = [[shard.first, shard.stop] for shard in index.shards]
            entries.held = sum(stop - start for start, stop in played)
            entries.free = _gaps(played + [s for spans in entries.claims.values() for s in spans])

    def claim(self, most: int, total: int) -> range:
        """Take up to `most` of the lowest free numbers: none, once `total` are spoken for."""
        with self._editing() as entries:
            start, end = entries.free[0]
            stop = min(end, start + min(most, total - entries.held - entries.claimed))
            if stop > start:
                entries.free[:1] = [[stop, end]] if stop < end else []
                entries.claims[self._name].append([start, stop])
            return range(start, stop)

    def deliver(self, numbers: range, table: GameTable, seconds: float) -> None:
        """Store the claimed games, which took a worker `seconds`."""
        with self._editing() as entries:
            Index(self._folder).add(numbers, table)
            entries.claims[self._name].remove([numbers.start, numbers.stop])
            entries.held += len(numbers)
            entries.pace = seconds / len(numbers)

    @contextmanager
    def _editing(self) -> Iterator[Entries]:
        path = self._folder / "ledger.json"
        with self._lock:
            entries = read_as(Entries, path, VERSION) if path.exists() else Entries()
            now = time.time()
            if self._name in entries.claims or any(map(self._is_alive, entries.claims)):
                entries.seconds += max(now - entries.written, 0)
            entries.written = now
            yield entries
            write_json(path, vars(entries), VERSION)
            self.entries = entries

    def _is_alive(self, name: str) -> bool:
        """A driver holds its lock for as long as it lives, and the system frees it after that."""
        if name == self._name:
            return True
        try:
            with FileLock(_pulse(self._folder, name), blocking=False):
                _pulse(self._folder, name).unlink()
        except Timeout:
            return True
        return False


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    """Join the job in `folder`. Games claimed and not delivered are free again afterwards."""
    folder.mkdir(parents=True, exist_ok=True)
    name = uuid4().hex
    try:
        with FileLock(_pulse(folder, name)):
            ledger = Ledger(folder, name)
            ledger.survey()
            yield ledger
    finally:
        _pulse(folder, name).unlink(missing_ok=True)


def _pulse(folder: Path, name: str) -> Path:
    return folder / f".driver-{name}.lock"


def _gaps(taken: list[Span]) -> list[Span]:
    """The numbers in none of the spans."""
    gaps, reached = [], 0
    for start, stop in sorted(taken):
        if start > reached:
            gaps.append([reached, start])
        reached = max(reached, stop)
    return [*gaps, [reached, _ENDLESS]]
