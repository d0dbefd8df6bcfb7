"""Games, their planes, and tournaments. None of these needs torch."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from alphago.arena.standings import Standings
from alphago.arena.tournament import run_tournament
from alphago.console import say
from alphago.core import encode
from alphago.go.game import Game, position_of
from alphago.networks.planes import unpacked
from alphago.players.player import Player
from alphago.records.refusals import Skipped, printable
from alphago.records.sources import named_records

AnyPath = str | PathLike[str]


class RecordedGame(Game):
    """A game at its last move, with what its record says. Text that it lacks is empty."""

    name: str
    black: str
    white: str
    date: str
    result: str
    winner: str | None
    """"B", "W" or "draw"."""


def read_games(*paths: AnyPath) -> Iterator[RecordedGame]:
    """The games of SGF files, folders and archives. A bad one is named and skipped."""
    for entry in (each for path in paths for each in named_records(Path(path))):
        if isinstance(entry, Skipped):
            say(f"Skipped {printable(entry.name)}: {entry.message}")
            continue
        (name, record), game = entry, RecordedGame()
        facts = {
            fact: getattr(record, fact) for fact in ("black", "white", "date", "result", "winner")
        }
        vars(game).update(vars(record.game()), name=name, **facts)
        yield game


def planes(game: Game) -> NDArray[np.float32]:
    """[49, size, size]: the paper's planes for the side to move. The last is 1 if that is Black."""
    return np.asarray(unpacked(encode([position_of(game)], np.zeros(1, np.uint8))[0])[0])


def tournament(
    players: Sequence[str | Player],
    size: int = 9,
    games: int = 20,
    *,
    komi: float = 7.5,
    seed: int = 0,
    workers: int | None = None,
    out: AnyPath | None = None,
) -> Standings:
    """Play so many `games` for each pair. The result's `ratings` map each name to its Elo.

    With a Player among them, all play in this process, and it is left open. Only with `out` are
    the records and the report kept, and the games that are there already not played again.
    """
    with TemporaryDirectory(prefix="alphago-") as scratch:
        folder = Path(out or scratch)
        return run_tournament(
            players, size=size, games=games, komi=komi, seed=seed, workers=workers, out=folder
        )
