"""A self-play job: workers play numbered games in chunks, and each chunk becomes a shard."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from alphago.console import progress, say
from alphago.datasets.table import GameTable
from alphago.selfplay.ledger import Entries, Ledger, open_ledger
from alphago.workers.pool import Pool, Shared

P = TypeVar("P")
Play = Callable[[P, range, int], GameTable]
"""Plays the games of the given numbers, which seed them, so many at once. It must be importable."""

_CHUNK_SECONDS = 15
"""What a kill costs each worker, and how long Ctrl-C waits, unless a single game takes longer."""
_FIRST_CHUNK = 8
_FEWEST_ON_A_GPU = 16
ENDLESS = 2**60
_SECONDS_BETWEEN_SURVEYS = 0.5


@dataclass(frozen=True)
class Job:
    """What `folder` should come to hold: `games` in all, or what fits in `minutes` (0: no limit).

    The minutes count every invocation so far. A worker is given at most `chunk` games at a time.
    Without a `title` it shows no progress.
    """

    folder: Path
    title: str
    games: int
    minutes: float
    chunk: int
    slots: int = 1
    """How many of its games a task plays at once."""
    games_a_slot: int = 2
    """The fewest in a GPU's chunk, whose last games leave its batches part empty."""

    def run(
        self,
        pool: Pool,
        play: Play[P],
        payload: Callable[[], P],
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> int:
        """Play what is missing, beside any other process that does the same, and count the games.

        Each chunk gets the `payload` of that moment, and is begun only if it `is_wanted`.
        Ctrl-C lets the chunks under way finish before it raises KeyboardInterrupt.
        """
        shared = pool.share(payload())

        def chunk_of(numbers: range) -> _Chunk:
            nonlocal shared
            if (latest := payload()) is not shared.get():
                shared = pool.share(latest)
            return _Chunk(play, shared, numbers, self.slots)

        with (
            open_ledger(self.folder) as ledger,
            _deferring_interrupt() as interrupted,
            progress(self.title, 1, self._fraction(ledger.entries)) as bar,
        ):
            first, started = ledger.entries.held, time.monotonic()

            def show() -> None:
                held = ledger.entries.held
                rate = (held - first) / (time.monotonic() - started)
                bar.update(self._fraction(ledger.entries), f"{held:,} games  {rate:,.1f} games/s")

            def goes_on() -> bool:
                return (
                    self._fraction(ledger.entries) < 1 and not interrupted.is_set() and is_wanted()
                )

            while goes_on():
                chunks = map(chunk_of, self._claims(ledger, pool, goes_on))
                for chunk, (table, seconds) in pool.map(_play_chunk, chunks):
                    ledger.deliver(chunk.numbers, table, seconds)
                    show()
                if ledger.entries.claimed:  # Another driver has the rest, unless it dies.
                    time.sleep(_SECONDS_BETWEEN_SURVEYS)
                    ledger.survey()
                    show()
            if interrupted.is_set():
                say(f"{ledger.entries.held:,} games are kept. The same command continues.")
            return ledger.entries.held

    def _fraction(self, entries: Entries) -> float:
        """How near the job is to whichever of its limits is nearer."""
        of_games = 0 if self.games == ENDLESS else entries.held / self.games if self.games else 1
        return max(of_games, entries.seconds / (60 * self.minutes) if self.minutes else 0)

    def _claims(self, ledger: Ledger, pool: Pool, goes_on: Callable[[], bool]) -> Iterator[range]:
        first = ledger.entries.held
        while goes_on():
            numbers = ledger.claim(self._chunk_size(ledger.entries, pool, first), self.games)
            if not numbers:
                return
            yield numbers

    def _chunk_size(self, entries: Entries, pool: Pool, first: int) -> int:
        """Small enough to be done soon, and near the end for all workers to finish together."""
        seconds: float = _CHUNK_SECONDS
        if self.minutes:
            seconds = min(seconds, max(60 * self.minutes - entries.seconds, 1))
        size = min(self.chunk, seconds / entries.pace if entries.pace else _FIRST_CHUNK)
        fair_share = (self.games - (first if pool.gpus else entries.held)) / pool.workers
        if pool.gpus:
            size = max(size, self.games_a_slot * self.slots)
            return math.ceil(min(size, max(fair_share, _FEWEST_ON_A_GPU)))
        return max(math.ceil(min(size, max(fair_share, size / 4))), 1)


@dataclass(frozen=True)
class _Chunk:
    play: Play[Any]
    payload: Shared[Any]
    numbers: range
    slots: int


def _play_chunk(chunk: _Chunk) -> tuple[GameTable, float]:
    started = time.monotonic()
    return chunk.play(chunk.payload.get(), chunk.numbers, chunk.slots), time.monotonic() - started


@contextmanager
def _deferring_interrupt() -> Iterator[threading.Event]:
    """Turn a first Ctrl-C into an event, and raise it after the block. A second acts at once."""
    interrupted = threading.Event()
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield interrupted
        return

    def defer(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        interrupted.set()
        say("Finishing the games under way. Ctrl-C again drops them.")

    signal.signal(signal.SIGINT, defer)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)
    if interrupted.is_set():
        raise KeyboardInterrupt
