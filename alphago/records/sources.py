"""The games in files, folders and archives. Archives are read in place, and never unpacked."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from alphago.errors import AlphaGoError
from alphago.records.record import Record
from alphago.records.refusals import (
    MAX_FILE_BYTES,
    Reason,
    Refusal,
    Skipped,
    check_archive_size,
    check_file_size,
)
from alphago.records.sgf import read_game
from alphago.records.syntax import GameText, cut_games

DAMAGED = "the archive is damaged or incomplete"

_GAME_ENDINGS = (".sgf", ".sgfs", ".mgt", ".sgf.txt")
_ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".gz", ".bz2", ".xz", ".7z", ".rar")
_OTHER_FORMATS = (".gib", ".ngf", ".ugf", ".ugi")
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
_TAR_HEADER_BYTES = 2**20


class Found(NamedTuple):
    """A game with its name, such as `games.zip/1998/final.sgf#2`."""

    name: str
    game: GameText


def read_records(paths: Iterable[Path]) -> Iterator[Record]:
    """Every game that can be read, in a fixed order. Raises AlphaGoError for a missing path."""
    for path in paths:
        yield from (entry[1] for entry in named_records(path) if not isinstance(entry, Skipped))


def named_records(path: Path) -> Iterator[tuple[str, Record] | Skipped]:
    """Every game under a path with its name, or why it cannot be read."""
    for found in chain.from_iterable(map(games_in, files_under(path))):
        try:
            yield (found.name, read_game(found.game)) if isinstance(found, Found) else found
        except Refusal as refusal:
            yield refusal.of(found.name)


def expanded(path: Path) -> Path:
    """The path with any `~` as the home folder. A name such as `~draft.sgf` stays as it is."""
    try:
        return path.expanduser()
    except RuntimeError:
        return path


def files_under(path: Path) -> list[Path]:
    """The file itself, or the records and archives in a folder at any depth, in order of name."""
    path = expanded(path)
    if not path.exists():
        raise AlphaGoError(f"there is no file or folder {path}")
    if not path.is_dir():
        return [path]
    files, visited = [], set()
    for folder, subfolders, names in os.walk(path, followlinks=True):
        subfolders.sort()
        if (real := Path(folder).resolve()) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        files += [Path(folder, name) for name in sorted(names) if _may_hold_games(name)]
    return files


def games_in(
    path: Path, advance: Callable[[int], None] = lambda _: None
) -> Iterator[Found | Skipped]:
    """Yield the games of one file or archive. `advance` is told how far into the file they are."""
    try:
        with path.open("rb") as file:
            for name, content in _members(str(path), file if file.seekable() else _drained(file)):
                advance(file.tell() if file.seekable() else 0)
                yield from _named(name, content)
    except Refusal as refusal:
        yield refusal.of(str(path))
    except _DAMAGE as error:
        yield _damaged(error).of(str(path))


def _named(name: str, content: bytes | Refusal) -> Iterator[Found | Skipped]:
    games = iter([content]) if isinstance(content, Refusal) else cut_games(content)
    first = list(islice(games, 2))
    for number, game in enumerate(chain(first, games), 1):
        full_name = f"{name}#{number}" if len(first) > 1 else name
        yield game.of(full_name) if isinstance(game, Refusal) else Found(full_name, game)


def _may_hold_games(name: str) -> bool:
    """Whether to look at a file in a folder or an archive. macOS leaves `._` files beside games."""
    name = name.lower().replace("\\", "/").rpartition("/")[2]
    endings = _GAME_ENDINGS + _ARCHIVE_ENDINGS + _OTHER_FORMATS
    return name.endswith(endings) and not name.startswith("._")


def _members(name: str, file: IO[bytes]) -> Iterator[tuple[str, bytes | Refusal]]:
    """The files in an archive, or the file itself. Its content says which it is, not its name."""
    head = file.read(8)
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if head.startswith((b"7z\xbc\xaf", b"Rar!")):
        raise Refusal(Reason.UNREADABLE, "7z and RAR are not read: unpack it, and give the folder")
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield from _zip_members(name, file)
        return
    opener = next((o for magic, o in _COMPRESSIONS.items() if head.startswith(magic)), None)
    stream = opener(file) if opener else file
    is_tar = stream.read(tarfile.BLOCKSIZE)[257:262] == b"ustar"
    stream.seek(0)
    if is_tar:
        yield from _tar_members(name, stream)
    else:
        check_file_size(size)
        yield name, _drained(stream).getvalue()


def _zip_members(name: str, file: IO[bytes]) -> Iterator[tuple[str, bytes | Refusal]]:
    with zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if _may_hold_games(member.filename)]
        check_archive_size(sum(member.file_size for member in members))
        for member in members:
            content: bytes | Refusal
            try:
                _check_member(member.filename, member.file_size)
                with archive.open(member) as stream:
                    content = stream.read(member.file_size + 1)
            except Refusal as refusal:
                content = refusal
            except _DAMAGE as error:
                content = _damaged(error)
            yield f"{name}/{member.filename}", content


def _tar_members(name: str, stream: IO[bytes]) -> Iterator[tuple[str, bytes | Refusal]]:
    with tarfile.open(fileobj=_Guarded(stream), mode="r:") as archive:  # type: ignore[call-overload]
        while member := archive.next():
            archive.members.clear()  # It would remember every one.
            check_archive_size(member.offset_data + member.size)
            if member.isfile() and _may_hold_games(member.name):
                try:
                    _check_member(member.name, member.size)
                except Refusal as refusal:
                    yield f"{name}/{member.name}", refusal
                else:
                    yield f"{name}/{member.name}", stream.read(member.size)
        # tarfile takes a damaged header for the end. A true end is followed by zeros alone.
        if (tail := stream.read(_TAR_HEADER_BYTES)).strip(b"\0") or not tail:
            raise tarfile.ReadError("it breaks off before its end")


class _Guarded:
    """A stream for tarfile, which would otherwise read a header of any length into memory."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.seek, self.tell = stream, stream.seek, stream.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _TAR_HEADER_BYTES:
            raise tarfile.ReadError("a header is too long")
        return self._stream.read(size)


def _check_member(name: str, size: int) -> None:
    if name.lower().endswith(_ARCHIVE_ENDINGS):
        raise Refusal(Reason.UNREADABLE, "an archive inside an archive: unpack the outer one")
    check_file_size(size)


def _drained(stream: IO[bytes]) -> io.BytesIO:
    """All of a stream whose length is not known beforehand."""
    content = io.BytesIO()
    while content.tell() <= MAX_FILE_BYTES and (block := stream.read(2**16)):
        content.write(block)
    check_file_size(content.tell())
    content.seek(0)
    return content


def _damaged(error: Exception) -> Refusal:
    if isinstance(error, OSError) and error.strerror:
        return Refusal(Reason.UNREADABLE, f"it cannot be read: {error.strerror}")
    if "encrypted" in str(error):
        return Refusal(Reason.UNREADABLE, "it is locked with a password")
    return Refusal(Reason.UNREADABLE, f"{DAMAGED}: {error}")
