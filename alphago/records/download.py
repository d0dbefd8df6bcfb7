"""Fetching the public collections. Nothing else in alphago contacts anyone."""

import errno
import re
import shutil
import time
import zipfile
from dataclasses import dataclass, replace
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock, Timeout

from alphago import __version__
from alphago.console import progress, say
from alphago.errors import AlphaGoError
from alphago.records.archives import DAMAGED
from alphago.records.refusals import Skipped, check_archive_size
from alphago.records.sources import Found, games_in
from alphago.run.files import read_json, replacing, write_json

VERSION = 1
_ATTEMPTS = 4
_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 2**16
_ARCHIVE_STARTS = (b"\x1f\x8b", b"PK")
_PASSING_FAULTS = (408, 416, 429, 500, 502, 503, 504)
_COMMIT = "41ec8d65b3db3ef94949e006f25475c0a4624bb0"


@dataclass(frozen=True)
class Collection:
    """A public archive. With `folder`, it is a zip of which only that folder is kept."""

    file: str
    url: str
    megabytes: int
    credit: str
    folder: str = ""


COLLECTIONS = {
    19: Collection(
        "pro-19x19.tgz",
        "https://homepages.cwi.nl/~aeb/go/games/games.tgz",
        45,
        "Professional games from Andries Brouwer's public-domain database, "
        "https://homepages.cwi.nl/~aeb/go/games/",
    ),
    9: Collection(
        "strong-9x9.zip",
        f"https://github.com/michaelnny/alpha_zero/archive/{_COMMIT}.zip",
        240,
        "Go Quest, CGOS and professional 9×9 games, collected in "
        "https://github.com/michaelnny/alpha_zero",
        "games/pro_games/go/9x9",
    ),
}


def collection_for(size: int, mirror: str | None = None) -> Collection:
    """The collection for a board size, at its own address or a mirror's."""
    if size not in COLLECTIONS:
        raise AlphaGoError(f"there are collections for --size 9 and --size 19, but not {size}")
    if mirror and not re.fullmatch(r"https?://[\w.:-]+(/[!-~]*)?", mirror, re.ASCII):
        raise AlphaGoError(f"{mirror!r} is not an address such as https://example.org/games.tgz")
    return replace(COLLECTIONS[size], url=mirror) if mirror else COLLECTIONS[size]


def download(collection: Collection, folder: Path, pause: float = 1) -> Path:
    """Fetch the archive into `folder` unless it is there, and return its path.

    A broken transfer continues where it stopped, in this call or a later one. The wait between
    attempts starts at `pause` seconds. Raises AlphaGoError with the way to do it by hand.
    """
    say(collection.credit)
    path = folder / collection.file
    partial = path.with_name(path.name + ".part")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / f".{path.name}.lock", blocking=False):
            if path.exists():
                if fault := _fault(path):
                    raise AlphaGoError(f"{path} is not the archive: {fault}. Delete it, and retry.")
                say("It is here already.")
                return path
            if fault := _fetch_with_retries(collection, partial, pause):
                raise AlphaGoError(_by_hand(collection, path, fault))
            fault = _fault(partial) or _keep(collection, partial, path)
            _discard(partial)
            if fault:
                raise AlphaGoError(_by_hand(collection, path, f"what came is wrong: {fault}"))
    except Timeout:
        raise AlphaGoError(f"another process is already fetching {path}") from None
    return path


def _by_hand(collection: Collection, path: Path, fault: str) -> str:
    then = f"save it as {path}, or anywhere, and give it to --sgf"
    if collection.folder:
        then = f"unpack it, and give its folder {collection.folder} to --sgf"
    return (
        f"cannot download the games: {fault}.\nRun this again to go on. Or do it by hand: "
        f"fetch {collection.url} on any machine, {then}."
    )


def _fetch_with_retries(collection: Collection, partial: Path, pause: float) -> str | None:
    """Return what went wrong, if anything. An attempt that gets further than any is not counted."""
    failures, furthest = 0, _size(partial)
    while True:
        try:
            _fetch(collection, partial)
            return None
        except HTTPError as error:
            fault = f"the server answered {error.code} {error.reason}"
            if error.code not in _PASSING_FAULTS:
                return fault
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                _discard(partial)
        except (OSError, HTTPException) as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES):
                raise
            fault = f"the connection failed ({getattr(error, 'reason', error)})"
        failures = 1 if _size(partial) > furthest else failures + 1
        furthest = max(furthest, _size(partial))
        if failures == _ATTEMPTS:
            return fault
        say(f"Trying again, as {fault}.")
        time.sleep(pause * 2 ** (failures - 1))


def _fetch(collection: Collection, partial: Path) -> None:
    """One attempt to complete `partial`. The server starts afresh if its file has changed."""
    headers = {"User-Agent": f"alphago/{__version__}"}
    origin = read_json(_origin(partial), VERSION) if _origin(partial).exists() else {}
    if _size(partial) and origin.get("url") == collection.url:
        headers["Range"] = f"bytes={_size(partial)}-"
        headers |= {"If-Range": origin["edition"]} if origin["edition"] else {}
    response: HTTPResponse
    with urlopen(Request(collection.url, headers=headers), timeout=_TIMEOUT_SECONDS) as response:
        resumed = response.status == HTTPStatus.PARTIAL_CONTENT
        with partial.open("ab" if resumed else "wb") as file:
            if not resumed:
                etag = response.getheader("ETag", "W/")  # A weak one may not be used in If-Range.
                edition = response.getheader("Last-Modified") if etag.startswith("W/") else etag
                write_json(_origin(partial), {"url": collection.url, "edition": edition}, VERSION)
            promised = None if response.length is None else file.tell() + response.length
            with progress(
                "Downloading", promised or collection.megabytes * 1e6, file.tell()
            ) as bar:
                while block := response.read1(_BLOCK_BYTES):
                    file.write(block)
                    check_archive_size(file.tell())
                    bar.update(file.tell(), f"{file.tell() / 1e6:.1f} MB")
            if promised and file.tell() < promised:
                raise ConnectionError(f"it closed after {file.tell():,} of {promised:,} bytes")


def _fault(path: Path) -> str | None:
    """Why the file is not a whole archive of games, if it is not."""
    with path.open("rb") as file:
        if not file.read(2).startswith(_ARCHIVE_STARTS):
            return "it is not an archive, but perhaps a web page from a proxy or a log-in"
    has_games = False
    for found in games_in(path):
        if isinstance(found, Skipped) and DAMAGED in found.message:
            return found.message
        has_games |= isinstance(found, Found)
    return None if has_games else "the archive holds no games"


def _keep(collection: Collection, partial: Path, path: Path) -> str | None:
    """Put the archive, or a zip of its one wanted folder, at `path`. Return any fault."""
    if not collection.folder:
        partial.replace(path)
        return None
    if not zipfile.is_zipfile(partial):
        return "it is not a zip archive"
    with zipfile.ZipFile(partial) as whole:
        inside = {
            m: f"/{m.filename}".partition(f"/{collection.folder}/")[2] for m in whole.infolist()
        }
        wanted = {member: name for member, name in inside.items() if name and not member.is_dir()}
        if not wanted:
            return f"the archive has no folder {collection.folder}"
        with (
            replacing(path) as temporary,
            zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as part,
        ):
            for member, name in wanted.items():
                with whole.open(member) as source, part.open(name, "w") as copy:
                    shutil.copyfileobj(source, copy)
    return None


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _origin(partial: Path) -> Path:
    """Where it is noted which file of which server `partial` is the start of."""
    return partial.with_name(partial.name + ".json")


def _discard(partial: Path) -> None:
    partial.unlink(missing_ok=True)
    _origin(partial).unlink(missing_ok=True)
