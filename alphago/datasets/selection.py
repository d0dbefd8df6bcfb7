"""From the games that were found to rows of a dataset: read, filtered, and each taken once."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from alphago.console import progress
from alphago.datasets.actions import pack
from alphago.datasets.splitting import key_of, split_of
from alphago.datasets.table import GameTable
from alphago.go.vertex import PASS
from alphago.records.record import Record
from alphago.records.refusals import Reason, Refusal, Skipped, quoted
from alphago.records.sgf import read_game
from alphago.records.sources import Found, games_in
from alphago.records.values import parse_date, parse_margin, parse_rank
from alphago.run.stages import DataConfig

T = TypeVar("T")
R = TypeVar("R")

_BATCH_GAMES = 500
_BATCH_BYTES = 2**20
_RESULTS = {"B": 1.0, "W": -1.0, "draw": 0.0, None: math.nan}


class Workers(Protocol):
    """A pool of workers: it gives tasks with their results, in any order."""

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]: ...


class KeptGame(NamedTuple):
    """One game, with the fields of a GameTable."""

    name: str
    key: int
    actions: NDArray[np.int16]
    setup: int
    komi: float
    result: float
    margin: float
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Selection:
    """The games that a dataset takes."""

    size: int
    settings: DataConfig

    def rows(self, files: Sequence[Path], pool: Workers | None) -> Iterator[KeptGame | Skipped]:
        """Every game of the files, kept or skipped, in an order that the workers don't change."""
        batches = (
            _Batch(self, number, games) for number, games in enumerate(_batches(_found(files)))
        )
        results = pool.map(_read_batch, batches) if pool else ((b, _read_batch(b)) for b in batches)
        first_names: dict[int, str] = {}
        early: dict[int, list[KeptGame | Skipped]] = {}
        due = 0
        for batch, rows in results:
            early[batch.number] = rows
            while due in early:
                for row in early.pop(due):
                    if isinstance(row, Skipped):
                        yield row
                    elif row.key in first_names:
                        yield Skipped(row.name, Reason.DUPLICATE, f"as {first_names[row.key]}")
                    else:
                        first_names[row.key] = row.name
                        yield row
                due += 1

    def table(self, rows: Sequence[KeptGame]) -> GameTable:
        """The table of one or more rows."""
        keys = np.array([row.key for row in rows], np.uint64)
        return GameTable(
            self.size,
            actions=np.concatenate([row.actions for row in rows]),
            lengths=np.array([len(row.actions) for row in rows], np.int32),
            setup=np.array([row.setup for row in rows], np.int32),
            komi=np.array([row.komi for row in rows], np.float32),
            result=np.array([row.result for row in rows], np.float32),
            margin=np.array([row.margin for row in rows], np.float32),
            key=keys,
            split=split_of(keys, self.settings.validation, self.settings.test),
        )

    def check(self, record: Record) -> None:
        """Raise Refusal unless the game is wanted."""
        settings = self.settings
        if record.size != self.size:
            message = f"the board is {record.size}×{record.size}, not {self.size}×{self.size}"
            raise Refusal(Reason.SIZE, message)
        if (record.rows[record.setup_count :, 1] == PASS).all():
            raise Refusal(Reason.NO_MOVES, "no stone is played")
        if record.edits and (after := min(record.edits)) < len(record.rows) - record.setup_count:
            message = f"stones are added or removed after move {after}, in the middle of the game"
            raise Refusal(Reason.SETUP, message)
        if (stones := _head_start(record)) > settings.max_handicap:
            raise Refusal(Reason.HANDICAP, f"{stones} stones, which is above data.max_handicap")
        if (least := parse_rank(settings.min_rank)) is not None:
            for text in record.black_rank, record.white_rank:
                if (rank := parse_rank(text)) is None or rank < least:
                    verdict = "is not a rank" if rank is None else "is below data.min_rank"
                    raise Refusal(Reason.RANK, f"{quoted(text)} {verdict}" if text else "no rank")
        if (settings.since or settings.until) and not _is_between(record.date, settings):
            message = f"{quoted(record.date)} is not within data.since and data.until"
            raise Refusal(Reason.DATE, message if record.date else "no date")


def _head_start(record: Record) -> int:
    """HA, or else Black's surplus of stones before White's first move, where that is a handicap."""
    first_by_white = record.setup_count + np.argmax(record.rows[record.setup_count :, 0] < 0)
    surplus = int(record.rows[:first_by_white, 0].sum())
    return record.handicap or (surplus if surplus > 1 else 0)


def _is_between(text: str, settings: DataConfig) -> bool:
    """Whether every day that the date may stand for is within the bounds."""
    if (date := parse_date(text)) is None:
        return False
    since, until = parse_date(settings.since) or (0,), parse_date(settings.until) or (9999,)

    def first_day(period: tuple[int, ...]) -> tuple[int, ...]:
        return period + (0, 1, 1)[len(period) :]

    def last_day(period: tuple[int, ...]) -> tuple[int, ...]:
        return period + (0, 12, 31)[len(period) :]

    return first_day(since) <= first_day(date) and last_day(date) <= last_day(until)


class _Batch(NamedTuple):
    selection: Selection
    number: int
    games: list[Found | Skipped]


def _found(files: Sequence[Path]) -> Iterator[Found | Skipped]:
    sizes = [file.stat().st_size if file.is_file() else 0 for file in files]
    games = passed = 0
    with progress("Reading games", max(sum(sizes), 1)) as bar:
        for file, size in zip(files, sizes, strict=True):
            for found in games_in(file):
                games += 1
                if games % 100 == 0 and isinstance(found, Found):
                    bar.update(passed + found.offset, f"{games:,} games")
                yield found
            passed += size


def _batches(games: Iterable[Found | Skipped]) -> Iterator[list[Found | Skipped]]:
    batch, size = [], 0
    for found in games:
        batch.append(found)
        size += len(found.game.text) if isinstance(found, Found) else 0
        if len(batch) == _BATCH_GAMES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_batch(batch: _Batch) -> list[KeptGame | Skipped]:
    return [
        _row(game, batch.selection) if isinstance(game, Found) else game for game in batch.games
    ]


def _row(found: Found, selection: Selection) -> KeptGame | Skipped:
    try:
        record = read_game(found.game)
        selection.check(record)
    except Refusal as refusal:
        return refusal.of(found.name)
    komi = math.nan if record.komi is None else record.komi + record.handicap
    result = _RESULTS[record.winner]
    return KeptGame(
        found.name,
        key_of(record),
        pack(*record.rows.T),
        record.setup_count,
        komi,
        result,
        result * parse_margin(record.result) if result else 0,
        record.notes,
    )
