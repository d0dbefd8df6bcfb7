"""A tournament's folder: its conditions, its players, and a line and a record for each game."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from alphago.arena.conditions import Conditions
from alphago.arena.entrants import Checkpoint, Entrant
from alphago.arena.referee import Forfeit
from alphago.arena.schedule import Fixture
from alphago.errors import AlphaGoError
from alphago.players.spec import parse_spec
from alphago.run.files import exclusively, read_as, write_bytes, write_json

VERSION = 1
HEADER = "tournament.json"
RESULTS = "games.jsonl"


@dataclass(frozen=True)
class Entry:
    """What a name stands for."""

    name: str
    spec: str
    weights: str | None = None
    """A digest of the weights that it played with."""
    checkpoint: Checkpoint | None = None

    def identity(self) -> object:
        """What must stay the same. Weights may move, but not change."""
        spec = parse_spec(self.spec)
        return spec.kind, spec.keys, self.weights or spec.source


def entries_of(entrants: Sequence[Entrant], size: int) -> list[Entry]:
    """Note what each name stands for now."""
    return [Entry(e.name, str(e.spec), e.weights(size), e.checkpoint) for e in entrants]


@dataclass(frozen=True)
class Result:
    """A finished game. Pairs give Black's figure first."""

    black: str
    white: str
    opening: int
    result: Annotated[str, Field(pattern=r"^([BW]\+.+|0)$")]
    moves: tuple[int, int] = (0, 0)
    """How many moves each side chose, which leaves out the opening."""
    seconds: tuple[float, float] = (0.0, 0.0)
    digest: str = ""
    """The same for games that are the same move for move."""
    forfeit: Forfeit | None = None
    sgf: str = ""
    """The record's path within the folder."""

    @property
    def fixture(self) -> Fixture:
        return Fixture(self.black, self.white, self.opening)

    @property
    def score(self) -> float:
        """Black's: 1, 0.5 or 0."""
        return {"B": 1.0, "0": 0.5, "W": 0.0}[self.result[0]]

    @property
    def loser(self) -> str | None:
        return {"B": self.white, "W": self.black}.get(self.result[0])

    def score_of(self, name: str) -> float:
        return self.score if name == self.black else 1 - self.score


@dataclass(frozen=True)
class _Header:
    conditions: Conditions
    players: list[Entry]


_HEADER = TypeAdapter(_Header)
_RESULT = TypeAdapter(Result)


class TournamentFolder:
    """The games so far, as `open_folder` gives them."""

    def __init__(self, path: Path, conditions: Conditions) -> None:
        """Open or begin one. Raises AlphaGoError if it has games under other conditions."""
        self.path, self.conditions = path, conditions
        self.entries: dict[str, Entry] = {}
        self.results: dict[Fixture, Result] = {}
        if (path / HEADER).exists() or (path / RESULTS).exists():
            self._read()

    def played(self) -> list[str]:
        """The players who have finished a game, in the order in which they entered."""
        names = {name for fixture in self.results for name in (fixture.black, fixture.white)}
        return [name for name in self.entries if name in names]

    def enter(self, entries: Sequence[Entry]) -> None:
        """Add players. Raises AlphaGoError if a name that has played now means something else."""
        played = self.played()
        for entry in entries:
            old = self.entries[entry.name] if entry.name in played else entry
            if old.identity() == entry.identity():
                self.entries[entry.name] = replace(
                    entry, checkpoint=entry.checkpoint or old.checkpoint
                )
                continue
            same_spec = old.spec == entry.spec
            change = "with other weights" if same_spec else f"as {old.spec}, not {entry.spec}"
            raise AlphaGoError(
                f"{entry.name} has played in {self.path} {change}. "
                "Enter it under a new name, as NAME=PLAYER, or give another --out"
            )

    def save(self) -> None:
        """Write the conditions and the players. It must come before any new player's game."""
        header = _Header(self.conditions, list(self.entries.values()))
        write_json(self.path / HEADER, _HEADER.dump_python(header, mode="json"), VERSION)

    def add(self, result: Result, sgf: bytes) -> None:
        """Keep a game. It counts once its line is whole, and by then its record is in place."""
        black, white = self._label(result.black), self._label(result.white)
        result = replace(result, sgf=f"games/{black}_{white}_{result.opening:04}.sgf")
        write_bytes(self.path / result.sgf, sgf)
        with (self.path / RESULTS).open("ab") as file:
            file.write(_RESULT.dump_json(result, exclude_none=True) + b"\n")
        self.results[result.fixture] = result

    def _label(self, name: str) -> str:
        """A part of a file's name that is safe, and no other player's."""
        readable = re.sub(r"[^A-Za-z0-9]+", "-", name)[:30].strip("-")
        return f"{list(self.entries).index(name) + 1}-{readable}".rstrip("-")

    def _read(self) -> None:
        if not (self.path / HEADER).exists():
            raise AlphaGoError(
                f"{self.path / HEADER} is missing. Put it back, or delete its folder to play again"
            )
        header = read_as(_Header, self.path / HEADER, VERSION, "Delete its folder to play again")
        if not (self.path / RESULTS).exists():
            return
        if changes := header.conditions.differences(self.conditions):
            raise AlphaGoError(
                f"the games in {self.path} were played with {'; '.join(changes)}. "
                "Keep those conditions, or give another --out"
            )
        self.entries = {entry.name: entry for entry in header.players}
        self._read_results()

    def _read_results(self) -> None:
        path = self.path / RESULTS
        with path.open("rb+") as file:
            *lines, torn = file.read().split(b"\n")
            if torn:
                file.truncate(file.tell() - len(torn))
        for number, line in enumerate(lines, 1):
            try:
                result = _RESULT.validate_json(line)
            except ValidationError:
                result = None
            if result is None or not self.entries.keys() >= {result.black, result.white}:
                raise AlphaGoError(
                    f"line {number} of {path} is damaged. Delete it, and that game is played again"
                )
            self.results.setdefault(result.fixture, result)


def holds(folder: Path, conditions: Conditions, entries: Sequence[Entry]) -> bool:
    """Whether it is a tournament of just these players, under these conditions."""
    try:
        header = read_as(_Header, folder / HEADER, VERSION)
        old, new = (
            {each.name: each.identity() for each in side} for side in (header.players, entries)
        )
    except (AlphaGoError, OSError):
        return False
    return header.conditions == conditions and old == new


@contextmanager
def open_folder(folder: Path, conditions: Conditions) -> Iterator[TournamentFolder]:
    """Hold the folder against other processes. A new one that is never saved is not left behind."""
    is_new = not folder.exists()
    with exclusively(folder):
        try:
            yield TournamentFolder(folder, conditions)
        finally:
            if is_new and all(path.name.startswith(".") for path in folder.iterdir()):
                shutil.rmtree(folder)
