"""The games in files, folders and archives."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from alphago.errors import AlphaGoError
from alphago.records.archives import Member, may_hold_games, members_of
from alphago.records.record import Record
from alphago.records.refusals import Refusal, Skipped, printable
from alphago.records.sgf import read_game
from alphago.records.syntax import GameText, before_move, cut_games
from alphago.run.files import expanded


class Found(NamedTuple):
    """A game with its name, such as `games.zip/1998/final.sgf#2`."""

    name: str
    game: GameText
    offset: int
    """How far into the file on disk the reading has come."""


def read_file(path: Path) -> list[Record]:
    """The games under a path, at least one. Raises AlphaGoError, naming the first that is bad."""
    records = []
    for entry in named_records(path):
        if isinstance(entry, Skipped):
            raise Refusal(entry.reason, f"{printable(entry.name)}: {entry.message}")
        records.append(entry[1])
    if not records:
        raise AlphaGoError(f"there are no SGF files in {path}")
    return records


def read_position(path: Path, moves: int | None = None) -> Record:
    """A file's first game. Whatever is wrong after so many moves is no fault."""
    first = next(named_records(path), None)
    if isinstance(first, Skipped):
        data = next(members_of(path)).content
        if moves is not None and isinstance(data, bytes) and (cut := before_move(data, moves + 1)):
            return read_game(cut)
        raise Refusal(first.reason, f"{printable(first.name)}: {first.message}")
    if first is None:
        raise AlphaGoError(f"there are no SGF files in {path}")
    return first[1]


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
        files += [Path(folder, name) for name in sorted(names) if may_hold_games(name)]
    return files


def games_in(path: Path, *, whole: bool = False) -> Iterator[Found | Skipped]:
    """The games of one file or archive, not yet parsed. `whole` keeps their variations."""
    return chain.from_iterable(_games_of(member, whole) for member in members_of(path))


def _games_of(member: Member, whole: bool) -> Iterator[Found | Skipped]:
    if isinstance(member.content, Refusal):
        yield member.content.of(member.name)
        return
    games = cut_games(member.content, whole=whole)
    first = list(islice(games, 2))
    unread = len(member.content) if member.offset == len(member.content) else 0  # Not an archive.
    for number, game in enumerate(chain(first, games), 1):
        name = f"{member.name}#{number}" if len(first) > 1 else member.name
        if isinstance(game, Refusal):
            yield game.of(name)
        else:
            unread = max(unread - len(game.text), 0)
            yield Found(name, game, member.offset - unread)
