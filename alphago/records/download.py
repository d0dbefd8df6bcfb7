"""Fetching the public collections. Nothing else in alphago contacts anyone."""

import re
import shutil
import zipfile
from dataclasses import dataclass, replace
from http.client import HTTPException
from pathlib import Path
from ssl import SSLError
from tempfile import NamedTemporaryFile
from typing import IO
from urllib.error import URLError
from urllib.request import Request, urlopen

from alphago import __version__
from alphago.console import progress, say
from alphago.errors import AlphaGoError
from alphago.records.archives import DamagedArchive, members_of
from alphago.records.refusals import Refusal, check_archive_size
from alphago.records.syntax import cut_games
from alphago.run.files import replacing

_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 2**16
_ARCHIVE_STARTS = (b"\x1f\x8b", b"PK")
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


def download(collection: Collection, folder: Path) -> Path:
    """Fetch the archive into `folder` unless it is there, and return its path.

    Raises AlphaGoError with the way to do it by hand.
    """
    say(collection.credit)
    path = folder / collection.file
    if path.exists():
        if fault := _fault(path):
            raise AlphaGoError(f"{path} is not the archive: {fault}. Delete it, and retry.")
        say("It is here already.")
        return path
    folder.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=folder, prefix=".download-") as file:
        try:
            _fetch(collection, file)
        except (URLError, HTTPException, ConnectionError, TimeoutError, SSLError) as error:
            raise AlphaGoError(_by_hand(collection, path, str(error))) from None
        if fault := _fault(Path(file.name)) or _keep(collection, Path(file.name), path):
            raise AlphaGoError(_by_hand(collection, path, f"what came is wrong: {fault}"))
    return path


def _by_hand(collection: Collection, path: Path, fault: str) -> str:
    then = f"save it as {path}, or anywhere, and give it to --sgf"
    if collection.folder:
        then = f"unpack it, and give its folder {collection.folder} to --sgf"
    return (
        f"cannot download the games: {fault}.\nRun this again, or do it by hand: "
        f"fetch {collection.url} on any machine, {then}."
    )


def _fetch(collection: Collection, file: IO[bytes]) -> None:
    request = Request(collection.url, headers={"User-Agent": f"alphago/{__version__}"})
    with (
        urlopen(request, timeout=_TIMEOUT_SECONDS) as response,
        progress("Downloading", response.length or collection.megabytes * 1e6) as bar,
    ):
        while block := response.read(_BLOCK_BYTES):
            file.write(block)
            check_archive_size(file.tell())
            bar.update(file.tell(), f"{file.tell() / 1e6:.1f} MB")
    file.flush()


def _fault(path: Path) -> str | None:
    """Why the file is not a whole archive of games, if it is not."""
    with path.open("rb") as file:
        if not file.read(2).startswith(_ARCHIVE_STARTS):
            return "it is not an archive, but perhaps a web page from a proxy or a log-in"
    has_games = False
    for member in members_of(path):
        if isinstance(member.content, DamagedArchive):
            return member.content.message
        if not has_games and isinstance(member.content, bytes):
            has_games = not isinstance(next(cut_games(member.content)), Refusal)
    return None if has_games else "the archive holds no games"


def _keep(collection: Collection, fetched: Path, path: Path) -> str | None:
    """Put the archive, or a zip of its one wanted folder, at `path`. Return any fault."""
    if not collection.folder:
        with replacing(path) as temporary:
            shutil.copyfile(fetched, temporary)
        return None
    if not zipfile.is_zipfile(fetched):
        return "it is not a zip archive"
    with zipfile.ZipFile(fetched) as whole:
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
