"""Writing files so that a kill never leaves half of one, and reading their format versions."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from alphago.errors import AlphaGoError, DamagedFile


def expanded(path: Path | str) -> Path:
    """The path with any `~` as the home folder. A name such as `~draft.sgf` stays as it is."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name to write to, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    """Replace the file whole, or leave it as it was."""
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def check_version(path: Path, found: object, newest: int) -> None:
    """Refuse a file that has no format version, or a newer one than this program knows."""
    if not isinstance(found, int):
        raise AlphaGoError(f"{path} has no format version, so alphago did not write it")
    if found > newest:
        raise AlphaGoError(
            f"{path} has format version {found}, and this alphago reads up to {newest}: upgrade it"
        )


def write_json(path: Path, content: dict[str, Any], version: int) -> None:
    """Write an object with its format version."""
    write_bytes(path, json.dumps({"version": version} | content, indent=1).encode())


def read_json(path: Path, newest: int) -> dict[str, Any]:
    """Read what `write_json` wrote. Raises AlphaGoError if it is damaged or too new."""
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise DamagedFile(f"{path} is damaged: {error}") from None
    check_version(path, content.pop("version", None) if isinstance(content, dict) else None, newest)
    return dict(content)


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Be the only process that works in `folder`. The system frees a dead process's lock."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AlphaGoError(f"another process is already working in {folder}") from None
    try:
        for abandoned in folder.rglob(".*.tmp"):
            abandoned.unlink(missing_ok=True)
        yield
    finally:
        lock.release()
