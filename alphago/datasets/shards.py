"""Datasets on disk: a folder of HDF5 shards, each written once by one process.

A shard is read and closed at once, so no HDF5 handle is ever shared or inherited.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np

from alphago.datasets.table import COUNTED_BY, GameTable
from alphago.errors import AlphaGoError
from alphago.run.files import check_origin, check_version, origin_of, write_bytes

VERSION = 2
_STORED_AS = {"would_resign": "doubters"}
_READ_AS = {stored: name for name, stored in _STORED_AS.items()}


def numbers_of(path: Path) -> range:
    """The games in a shard of self-play, which is named for its first and last, or none."""
    name = re.fullmatch(r"(\d+)-(\d+)", path.stem)
    return range(int(name[1]), int(name[2]) + 1) if name else range(0)


def shard_paths(folder: Path) -> list[Path]:
    """The finished shards in a folder, in order, but for those that are merged into another."""
    found = [(numbers_of(path), path) for path in folder.glob("[!.]*.h5")]
    paths, reached = [], 0
    for numbers, path in sorted(
        found, key=lambda each: (each[0].start, -each[0].stop, each[1].name)
    ):
        if not numbers or numbers.stop > reached:
            paths.append(path)
            reached = max(reached, numbers.stop)
    return paths


def write_shard(path: Path, table: GameTable) -> None:
    """Write a whole shard, or nothing."""
    buffer = io.BytesIO()  # HDF5 recovers badly from a full disk, so it never touches one.
    with h5py.File(buffer, "w") as file:
        file.attrs.update(version=VERSION, size=table.size, origin=origin_of(path.parent))
        for name, array in table.arrays().items():
            packing = {"compression": "gzip", "fletcher32": True} if array.size else {}
            file.create_dataset(_STORED_AS.get(name, name), data=array, **packing)
    write_bytes(path, buffer.getvalue())


def read_shard(path: Path, games: slice = slice(None)) -> GameTable:
    """Read a shard, or some of its games. Raises AlphaGoError if it is damaged or too new."""
    try:
        with h5py.File(path, "r", locking=False) as file:
            check_version(path, int(file.attrs["version"]), VERSION)
            check_origin(path, file.attrs.get("origin"))
            first, stop, _ = games.indices(len(file["lengths"]))
            ends = {
                n: np.cumsum(np.append(0, file[n][:])) for n in ("lengths", "kept") if n in file
            }
            arrays = {}
            for name in file:
                rows = (
                    ends[COUNTED_BY[name]][[first, stop]] if name in COUNTED_BY else (first, stop)
                )
                arrays[_READ_AS.get(name, name)] = file[name][slice(*rows)]
            if "owners" not in arrays:  # Version 1 recorded neither of these.
                arrays.setdefault("margin", np.full(stop - first, np.nan, np.float32))
            if "targets" in arrays:
                arrays.setdefault("generation", np.full(stop - first, -1, np.int32))
            return GameTable(int(file.attrs["size"]), **arrays)
    except FileNotFoundError:
        raise
    except (OSError, KeyError, TypeError, RuntimeError) as error:
        raise AlphaGoError(
            f"{path} is damaged ({error}). Delete it, and run the command that made it again."
        ) from None


def tables_in(folder: Path) -> Iterator[GameTable]:
    """Each shard's games in turn. A job may be merging them meanwhile."""
    paths, reached = shard_paths(folder), 0
    while paths:
        numbers = numbers_of(path := paths.pop(0))
        try:
            table = read_shard(path)
        except FileNotFoundError:
            paths = [each for each in shard_paths(folder) if numbers_of(each).stop > reached]
            if path in paths or not numbers:
                raise
            continue
        yield table.where(table.key >= reached) if numbers.start < reached else table
        reached = numbers.stop


def read_dataset(folder: Path) -> GameTable:
    """All the games in a folder that has some."""
    first, *rest = tables_in(folder)
    for path, table in zip(shard_paths(folder)[1:], rest, strict=False):
        if (table.size, table.arrays().keys()) != (first.size, first.arrays().keys()):
            raise AlphaGoError(
                f"{path} holds other kinds of game than the shards before it. Take it out."
            )
    return GameTable.join([first, *rest])
