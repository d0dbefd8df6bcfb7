"""The files inside an archive, read in place and within the limits. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from alphago.records.refusals import (
    MAX_FILE_BYTES,
    Reason,
    Refusal,
    check_archive_size,
    check_file_size,
)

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
    LookupError,
    OverflowError,
    struct.error,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
_TAR_HEADER_BYTES = 2**20


class DamagedArchive(Refusal):
    """An archive that cannot be read to its end."""


class Member(NamedTuple):
    """A file's name and content. `offset` is how far into the file on disk the reading has come."""

    name: str
    content: bytes | Refusal
    offset: int = 0


def may_hold_games(name: str) -> bool:
    """Whether to look at a file in a folder or an archive. macOS leaves `._` files beside games."""
    name = name.lower().replace("\\", "/").rpartition("/")[2]
    endings = _GAME_ENDINGS + _ARCHIVE_ENDINGS + _OTHER_FORMATS
    return name.endswith(endings) and not name.startswith("._")


def members_of(path: Path) -> Iterator[Member]:
    """The files in an archive, or the file itself. Its content says which it is, not its name."""
    try:
        with path.open("rb") as opened:
            file = opened if opened.seekable() else _drained(opened)
            for inner_name, content in _contents(file):
                yield Member(
                    f"{path}/{inner_name}" if inner_name else str(path), content, file.tell()
                )
    except Refusal as refusal:
        yield Member(str(path), refusal)
    except _DAMAGE as error:
        yield Member(str(path), _damaged(error))


def _contents(file: IO[bytes]) -> Iterator[tuple[str, bytes | Refusal]]:
    head = file.read(8)
    file.seek(0)
    if head.startswith((b"7z\xbc\xaf", b"Rar!")):
        raise Refusal(Reason.UNREADABLE, "7z and RAR are not read: unpack it, and give the folder")
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield from _zip_contents(file)
        return
    opener = next((o for magic, o in _COMPRESSIONS.items() if head.startswith(magic)), None)
    stream = opener(file) if opener else file
    if stream.read(tarfile.BLOCKSIZE)[257:262] == b"ustar":
        stream.seek(0)
        yield from _tar_contents(stream)
        return
    # Seeking in a compressed stream stops at its end, and keeps nothing in memory.
    size = stream.seek(MAX_FILE_BYTES + 1) if opener else stream.seek(0, os.SEEK_END)
    check_file_size(size)
    stream.seek(0)
    yield "", stream.read(size)


def _zip_contents(file: IO[bytes]) -> Iterator[tuple[str, bytes | Refusal]]:
    with zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if may_hold_games(member.filename)]
        check_archive_size(sum(member.file_size for member in members))
        for member in members:
            yield (
                member.filename,
                _objection(member.filename, member.file_size) or _unzip(archive, member),
            )


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes | Refusal:
    if member.flag_bits & 1:
        return Refusal(Reason.UNREADABLE, "it is locked with a password")
    # With the other methods, zipfile puts no bound on what a few bytes may unpack to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Refusal(
            Reason.UNREADABLE, "the zip does not use Deflate: unpack it, and give the folder"
        )
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE as error:
        return _damaged(error)


def _tar_contents(stream: IO[bytes]) -> Iterator[tuple[str, bytes | Refusal]]:
    with tarfile.open(fileobj=_Guarded(stream), mode="r:") as archive:  # type: ignore[call-overload]
        while member := archive.next():
            archive.members.clear()  # It would remember every one.
            if member.size < 0 or archive.offset < member.offset_data:
                raise tarfile.ReadError("a file has a negative size")
            check_archive_size(member.offset_data + member.size)
            if member.isfile() and may_hold_games(member.name):
                yield member.name, _objection(member.name, member.size) or stream.read(member.size)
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


def _objection(name: str, size: int) -> Refusal | None:
    """Why a file in an archive is not to be read, if there is a reason."""
    if name.lower().endswith(_ARCHIVE_ENDINGS):
        return Refusal(Reason.UNREADABLE, "an archive inside an archive: unpack the outer one")
    try:
        check_file_size(size)
    except Refusal as refusal:
        return refusal
    return None


def _drained(stream: IO[bytes]) -> io.BytesIO:
    """All that comes down a pipe."""
    content = io.BytesIO()
    while content.tell() <= MAX_FILE_BYTES and (block := stream.read(2**16)):
        content.write(block)
    check_file_size(content.tell())
    content.seek(0)
    return content


def _damaged(error: Exception) -> Refusal:
    if isinstance(error, OSError) and error.strerror:
        return Refusal(Reason.UNREADABLE, f"it cannot be read: {error.strerror}")
    return DamagedArchive(Reason.UNREADABLE, f"the archive is damaged or incomplete: {error}")
