"""Writing files so that a kill never leaves half of one, and reading their format versions."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from alphago.errors import AlphaGoError, DamagedFile

T = TypeVar("T")

LOCK = ".lock"
ORIGIN = ".origin"
REMEDY = "Delete it, and run the command again"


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
        raise DamagedFile(f"{path} has no format version, so alphago did not write it. {REMEDY}")
    if found > newest:
        raise AlphaGoError(
            f"{path} has format version {found}, and this alphago reads up to {newest}: upgrade it"
        )


def origin_of(folder: Path) -> str:
    """What marks the files that were made in a stage's folder. Empty if nothing does."""
    try:
        return (folder / ORIGIN).read_bytes()[:32].decode(errors="replace")
    except FileNotFoundError:
        return ""


def mark_origin(folder: Path) -> None:
    """Give a folder its mark, unless it holds work from before it had one."""
    if not any(folder.glob("*.h5")) and not any(folder.glob("*.safetensors")):
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), (folder / ORIGIN).open("x") as file:
            file.write(uuid4().hex)


def check_origin(path: Path, found: object) -> None:
    if found and (own := origin_of(path.parent)) and found != own:
        raise DamagedFile(
            f"{path} was made in another run or stage. Take it out, and run the command again. "
            f"To accept such files, delete {path.parent / ORIGIN}"
        )


def write_json(path: Path, content: dict[str, Any], version: int) -> None:
    """Write an object with its format version, and the mark of its folder."""
    mark = {"origin": origin} if (origin := origin_of(path.parent)) else {}
    write_bytes(path, json.dumps({"version": version} | mark | content, indent=1).encode())


def read_as(shape: type[T], path: Path, newest: int, remedy: str = REMEDY) -> T:
    """Read what `write_json` wrote. Raises AlphaGoError if it is damaged, foreign or too new."""
    try:
        content = dict(json.loads(path.read_bytes()))
        check_version(path, content.pop("version", None), newest)
        check_origin(path, content.pop("origin", None))
        return _adapter(shape).validate_python(content)  # type: ignore[arg-type, no-any-return]
    except (ValueError, TypeError):
        raise DamagedFile(f"{path} is damaged, or is another file. {remedy}") from None


_adapter = cache(TypeAdapter[Any])


def is_held(lock: Path) -> bool:
    """Whether a living process holds this lock."""
    try:
        with FileLock(lock, blocking=False) if lock.exists() else nullcontext():
            return False
    except Timeout:
        return True
    except OSError:  # It cannot be written to, so nobody works there.
        return False


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Be the only process that works in `folder`. The system frees a dead process's lock."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=0.2)  # `is_held` takes it for a moment.
    except Timeout:
        raise AlphaGoError(f"another process is already working in {folder}") from None
    try:
        for abandoned in folder.rglob(".*.tmp"):
            abandoned.unlink(missing_ok=True)
        yield
    finally:
        lock.release()
