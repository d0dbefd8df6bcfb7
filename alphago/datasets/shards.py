"""Datasets on disk: a folder of HDF5 shards, each written once by one process.

A shard is read whole and closed at once, so no HDF5 handle is ever shared or inherited.
"""

import io
from collections.abc import Sequence
from pathlib import Path

import h5py

from alphago.datasets.table import GameTable
from alphago.errors import AlphaGoError
from alphago.run.files import check_version, write_bytes

VERSION = 1
_STORED_AS = {"would_resign": "doubters"}
_READ_AS = {stored: name for name, stored in _STORED_AS.items()}


def shard_paths(folder: Path) -> list[Path]:
    """The finished shards in a folder, in order of name."""
    return sorted(folder.glob("[!.]*.h5"))


def write_shard(path: Path, table: GameTable) -> None:
    """Write a whole shard, or nothing."""
    buffer = io.BytesIO()  # HDF5 recovers badly from a full disk, so it never touches one.
    with h5py.File(buffer, "w") as file:
        file.attrs.update(version=VERSION, size=table.size)
        for name, array in table.arrays().items():
            packing = {"compression": "gzip", "fletcher32": True} if array.size else {}
            file.create_dataset(_STORED_AS.get(name, name), data=array, **packing)
    write_bytes(path, buffer.getvalue())


def read_shard(path: Path) -> GameTable:
    """Read a shard. Raises AlphaGoError if it is damaged or of a newer format."""
    try:
        with h5py.File(path, "r", locking=False) as file:
            check_version(path, int(file.attrs["version"]), VERSION)
            arrays = {_READ_AS.get(name, name): file[name][:] for name in file}
            return GameTable(int(file.attrs["size"]), **arrays)
    except (OSError, KeyError, TypeError, RuntimeError) as error:
        raise AlphaGoError(
            f"{path} is damaged ({error}). Delete it, and run the command that made it again."
        ) from None


def read_shards(paths: Sequence[Path]) -> GameTable:
    """Read one or more shards into one table."""
    return GameTable.join([read_shard(path) for path in paths])
