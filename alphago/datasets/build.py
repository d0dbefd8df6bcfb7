"""A run's dataset of expert games: shards, and a report of what was skipped or in doubt."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from alphago.console import say
from alphago.datasets.actions import unpack
from alphago.datasets.selection import KeptGame, Selection, Workers
from alphago.datasets.shards import read_shard, shard_paths, write_shard
from alphago.datasets.table import GameTable, Split
from alphago.errors import AlphaGoError
from alphago.go.vertex import PASS
from alphago.records.refusals import Reason, Skipped, printable
from alphago.records.sources import files_under
from alphago.run.config_files import shipped
from alphago.run.files import read_as, write_bytes, write_json
from alphago.run.folder import Run
from alphago.run.stages import DataConfig

VERSION = 1
SKIPPED = "skipped.tsv"
NOTES = "notes.tsv"
_SOURCES = "sources.json"
_SHARD_GAMES = 20_000


@dataclass(frozen=True)
class _Sources:
    games: int
    fingerprints: list[str]


def read_table(
    sources: Sequence[Path], size: int, settings: DataConfig, pool: Workers | None = None
) -> GameTable:
    """What `build_dataset` would store. Raises AlphaGoError, saying why, if that is nothing."""
    selection = Selection(size, settings)
    rows = list(selection.rows(_files(sources), pool))
    if kept := [row for row in rows if isinstance(row, KeptGame)]:
        return selection.table(kept)
    raise AlphaGoError(_why_nothing(sources, [row for row in rows if isinstance(row, Skipped)]))


def build_dataset(run: Run, sources: Sequence[Path], pool: Workers | None = None) -> dict[str, Any]:
    """Add the games that the run lacks, on the workers of `pool` or else in this process.

    Returns the counts of the whole dataset, with `added` by this call, and `skipped` by reason.
    Raises AlphaGoError, saying why, if the sources hold no usable game.
    """
    if summary := run.borrowed("data"):
        if sources:
            say(f"data: the games are those of {run.config.base}, so --sgf is not read.")
        return summary | {"added": 0, "skipped": {}, "noted": 0}
    if not sources and run.config.data.sample and not run.summary("data"):
        sources = sorted(shipped("data").glob("sample*"))
    if not sources:
        run.require("data")
    files = _files(sources)
    with run.working_on("data") as folder:
        keys = {key for path in shard_paths(folder) for key in read_shard(path).key.tolist()}
        before = len(keys)
        done = _fingerprints(folder, before)
        if sources and (fingerprint := _fingerprint(files)) not in done:
            usable, skipped = _add_games(run, files, keys, pool)
            if not usable:
                raise AlphaGoError(_why_nothing(sources, skipped))
            record = {"games": len(keys), "fingerprints": [*done, fingerprint]}
            write_json(folder / _SOURCES, record, VERSION)
        summary = _summary(folder)
        run.finish("data", summary)
        reasons = Counter(line[1] for line in _read_report(folder / SKIPPED))
        noted = len({line[0] for line in _read_report(folder / NOTES)})
    added = len(keys) - before
    return summary | {"added": added, "skipped": dict(reasons.most_common()), "noted": noted}


def report(run: Run, result: dict[str, Any]) -> str:
    """What `build_dataset` returned, for people."""
    folder, size = run.folder("data"), run.config.size
    change = f"{result['added']:,} added" if result["added"] else "done already, nothing to add"
    lines = [
        f"{folder}: {_games(result['games'])} on {size}×{size}, "
        f"{result['positions']:,} positions ({change})",
        *(f"{result[side.name.lower()]:>10,}  {side.name.lower()}" for side in Split),
    ]
    for fact in "result", "komi":
        if unknown := result[f"unknown_{fact}"]:
            lines.append(f"{unknown:>10,}  of them with an unknown {fact}")
    if skipped := result["skipped"]:
        lines.append(f"Skipped {sum(skipped.values()):,}, each listed in {folder / SKIPPED}")
        lines += [f"{number:>10,}  {reason}" for reason, number in skipped.items()]
    if result["noted"]:
        lines.append(
            f"What was converted or unclear in {_games(result['noted'])}: {folder / NOTES}"
        )
    return "\n".join(lines)


def _games(number: int) -> str:
    return f"{number:,} game{'s' * (number != 1)}"


def _files(sources: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(file for source in sources for file in files_under(source)))


def _add_games(
    run: Run, files: Sequence[Path], keys: set[int], pool: Workers | None
) -> tuple[int, list[Skipped]]:
    """Store the games that are not among `keys`, and add theirs. Count the usable, old or new."""
    folder, selection = run.folder("data"), Selection(run.config.size, run.config.data)
    usable, skipped, notes = 0, list[Skipped](), list[tuple[str, str]]()
    waiting: list[KeptGame] = []

    def store() -> None:
        run.begin("data")  # Not before: a run that took no game may still change its settings.
        names = (folder / f"games-{number:05}.h5" for number in count())
        write_shard(next(name for name in names if not name.exists()), selection.table(waiting))
        waiting.clear()

    for row in selection.rows(files, pool):
        if isinstance(row, Skipped):
            skipped.append(row)
            continue
        usable += 1
        notes += [(row.name, note) for note in row.notes]
        if row.key not in keys:
            keys.add(row.key)
            waiting.append(row)
            if len(waiting) == _SHARD_GAMES:
                store()
    if waiting:
        store()
    _update_report(folder / SKIPPED, ("game", "reason", "detail"), skipped, files)
    _update_report(folder / NOTES, ("game", "note"), notes, files)
    return usable, skipped


def _fingerprint(files: Sequence[Path]) -> str:
    """Changes when any of the files does."""
    digest = hashlib.sha256()
    for file in files:
        state = (file.stat().st_size, file.stat().st_ctime_ns) if file.is_file() else os.urandom(8)
        digest.update(ascii((file.absolute(), state)).encode())
    return digest.hexdigest()


def _fingerprints(folder: Path, games: int) -> list[str]:
    """Those of the sources that have been read to the end, unless a shard has gone since."""
    path = folder / _SOURCES
    record = read_as(_Sources, path, VERSION) if path.exists() else _Sources(0, [])
    if record.games > games:
        say(f"warning: {folder} has lost {record.games - games:,} games. Give their --sgf again.")
    return record.fingerprints if record.games == games else []


def _summary(folder: Path) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for table in map(read_shard, shard_paths(folder)):
        totals.update(
            games=len(table),
            positions=int((unpack(table.actions)[1] != PASS).sum() - table.setup.sum()),
            **{side.name.lower(): int((table.split == side).sum()) for side in Split},
            unknown_result=int(np.isnan(table.result).sum()),
            unknown_komi=int(np.isnan(table.komi).sum()),
        )
    return dict(totals)


def _read_report(path: Path) -> list[list[str]]:
    lines = path.read_text("utf-8", "replace").split("\n")[1:] if path.exists() else []
    return [line.split("\t") for line in lines if "\t" in line]


def _update_report(
    path: Path, header: Sequence[str], lines: Iterable[Sequence[str]], files: Sequence[Path]
) -> None:
    """Replace the lines about `files`, and keep those about files that were read earlier."""
    read = {Path(printable(str(file))) for file in files}

    def is_replaced(name: str) -> bool:
        game = Path(re.sub(r"#\d+$", "", name))
        return not read.isdisjoint([game, *game.parents])

    kept = [line for line in _read_report(path) if not is_replaced(line[0])]
    text = "".join("\t".join(_as_text(line)) + "\n" for line in (header, *kept, *lines))
    write_bytes(path, text.encode())


def _as_text(line: Sequence[str]) -> Iterator[str]:
    """Cells that no spreadsheet takes for a formula. The first stays the same path."""
    for place, cell in enumerate(map(printable, line)):
        yield ("'" if place else "./") * cell.lstrip().startswith(tuple('=+-@"')) + cell


def _why_nothing(sources: Sequence[Path], skipped: Sequence[Skipped]) -> str:
    where = ", ".join(map(str, sources))
    if not skipped:
        return f"there are no SGF files in {where}"
    lines = [f"no usable game in {where}:"]
    reasons = Counter(game.reason for game in skipped)
    for reason, number in reasons.most_common():
        example = next(game for game in skipped if game.reason == reason)
        lines.append(f"{number:>10,}  {reason} ({printable(example.name)}: {example.message})")
    if Reason.SIZE in reasons:
        lines.append("A run takes one board size: choose it with --config, or --set size=N.")
    return "\n".join(lines)
