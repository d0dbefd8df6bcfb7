"""A tournament from its players' specs to its report."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from alphago.arena.conditions import Conditions, parse_clock
from alphago.arena.entrants import Entrant, enter
from alphago.arena.folder import Entry, TournamentFolder, entries_of, holds, open_folder
from alphago.arena.openings import choose_openings
from alphago.arena.report import write_report
from alphago.arena.roster import Roster, play_fixture
from alphago.arena.schedule import Fixture, pairs_of, schedule
from alphago.arena.sprt import SprtResult, check_bounds, sequential_test
from alphago.arena.standings import Standings, standings_of
from alphago.arena.table import live_table
from alphago.console import say
from alphago.errors import AlphaGoError, suggestion
from alphago.go.game import Game
from alphago.players.player import Player
from alphago.run.files import expanded
from alphago.run.settings import parse
from alphago.workers.launch import open_pool
from alphago.workers.pool import Pool, cores

TIMEOUT = 120.0
GAMES_A_CORE = 8
"""In the process of a GPU."""


def run_tournament(
    players: Sequence[str | Player | Entrant],
    *,
    size: int,
    games: int,
    out: Path | None = None,
    under: Path = Path("tournaments"),
    komi: float = 7.5,
    handicap: int = 0,
    clock: str | None = None,
    seed: int = 0,
    openings: Sequence[Path] = (),
    opening_moves: int | None = None,
    gauntlet: bool = False,
    sprt: tuple[float, float] | None = None,
    anchor: tuple[str, float] | None = None,
    timeout: float = TIMEOUT,
    workers: int | None = None,
    ray: str | None = None,
) -> Standings:
    """Play whatever is missing of `games` for each pair, write the report, and rate everybody.

    The arguments are the options of `alphago tournament`. Without `out`, the folder lies `under`
    another, and is named after the players, their weights and the conditions. Raises AlphaGoError,
    before the first game if that can be foreseen.
    """
    entrants = enter(players)
    _check(entrants, games, sprt, timeout)
    given = {
        "size": size,
        "komi": komi,
        "handicap": 0 if handicap == 1 else handicap,
        "clock": None if clock is None else parse_clock(clock),
        "seed": seed,
        "opening_moves": opening_moves,
    }
    conditions = parse(Conditions, given, "tournament")
    conditions, positions = choose_openings(conditions, openings, (games + 1) // 2)
    workers = fair_workers(entrants, conditions, workers, ray)
    entries = entries_of(entrants, size)
    path = expanded(out or _folder_for(expanded(under), conditions, entries))

    with open_folder(path, conditions) as folder:
        folder.enter(entries)
        first, named = entrants[0].name, [entrant.name for entrant in entrants]
        if anchor and anchor[0] not in named + folder.played():
            advice = suggestion(anchor[0], named)
            raise AlphaGoError(f"the anchor {anchor[0]} is not a player. {advice}")
        pairs = pairs_of([n for n in folder.entries if n in named], first if gauntlet else None)
        tournament = Tournament(folder, list(schedule(pairs, games)), first, sprt, anchor)
        if any(tournament.remaining()):
            with closing(Roster(entrants, folder.entries, conditions, timeout)) as roster:
                tournament.play(roster, positions, pool_for(entrants, conditions, workers, ray))
        else:
            say(f"{path} needs no more games.")
        write_report(standings := tournament.standings())
        return standings


@dataclass(frozen=True)
class Tournament:
    """The games that were asked for, beside those that have been played."""

    folder: TournamentFolder
    fixtures: Sequence[Fixture]
    challenger: str
    """The new player of a sequential test."""
    sprt: tuple[float, float] | None
    anchor: tuple[str, float] | None

    def verdict(self) -> SprtResult | None:
        """The test reads no further than the first gap, or it would favour short games."""
        results = self.folder.results
        played = takewhile(results.__contains__, self.fixtures)
        scores = (results[fixture].score_of(self.challenger) for fixture in played)
        return sequential_test(self.challenger, scores, *self.sprt) if self.sprt else None

    def standings(self) -> Standings:
        return standings_of(self.folder, self.anchor, self.verdict())

    def remaining(self) -> Iterator[Fixture]:
        """The games still to play, until a sequential test has its verdict."""
        for fixture in self.fixtures:
            if fixture not in self.folder.results:
                if (verdict := self.verdict()) and verdict.result != "undecided":
                    return
                yield fixture

    def play(
        self, roster: Roster, openings: Sequence[Game], workers: AbstractContextManager[Pool]
    ) -> None:
        """Try out the players who have games to play, and play those."""
        folder, total = self.folder, len(self.fixtures)
        missing = [fixture for fixture in self.fixtures if fixture not in folder.results]
        for name in dict.fromkeys(name for f in missing for name in (f.black, f.white)):
            roster.try_out(name)
        roster.carry_files()
        folder.save()
        say(f"Games to play in {folder.path}: {'up to ' * bool(self.sprt)}{len(missing):,}")
        try:
            with (
                workers as pool,
                live_table(total, total - len(missing), self.standings) as game_ended,
            ):
                shared = pool.share(roster)
                tasks = ((shared, f, openings[f.opening % len(openings)]) for f in self.remaining())
                for _, (result, sgf) in pool.map(play_fixture, tasks):
                    folder.add(result, sgf)
                    if result.forfeit:
                        say(f"{result.loser} forfeits a game: {result.forfeit.reason}")
                    game_ended()
        except KeyboardInterrupt:
            if folder.results:
                write_report(self.standings())
            say("Stopped. The finished games are kept, and the same command continues.")
            raise


def pool_for(
    entrants: Sequence[Entrant], conditions: Conditions, workers: int | None, ray: str | None
) -> AbstractContextManager[Pool]:
    """Where a player wants a GPU, many games share its process, and their leaves its batches."""
    if any(entrant.player for entrant in entrants):
        return closing(Pool())
    device = next((device for e in entrants if (device := e.device()) != "cpu"), "cpu")
    return open_pool(workers, ray, device, 1 if _is_timed(entrants, conditions) else GAMES_A_CORE)


def _is_timed(entrants: Sequence[Entrant], conditions: Conditions) -> bool:
    return conditions.clock is not None or any(entrant.depends_on_time() for entrant in entrants)


def fair_workers(
    entrants: Sequence[Entrant], conditions: Conditions, workers: int | None, ray: str | None
) -> int | None:
    """How many games to play at once. When time decides, every busy thread has its own core."""
    timed = _is_timed(entrants, conditions)
    hungriest = max(entrants, key=Entrant.threads)
    threads, available = hungriest.threads(), 1 if ray else cores()
    if timed and threads > available:
        where = "a worker on Ray has 1 core" if ray else f"there are cores for {available}"
        raise AlphaGoError(
            f"{hungriest.name} would play against the clock on {threads} threads, and {where}"
        )
    if ray:
        return workers
    if timed and workers and workers > available:
        say(f"Time decides these games, so they run on {available} threads, one for each core.")
        workers = available
    return max((workers or available) // threads, 1)


def _check(
    entrants: Sequence[Entrant], games: int, sprt: tuple[float, float] | None, timeout: float
) -> None:
    if games < 1:
        raise AlphaGoError(f"each pair must play at least one game, not {games}")
    if not 0 < timeout < math.inf:
        raise AlphaGoError(f"the timeout must be a positive number of seconds, not {timeout:g}")
    if sprt:
        check_bounds(*sprt)
        if len(entrants) != 2:
            raise AlphaGoError("a sequential test takes two players: the new one, then the old")


def _folder_for(under: Path, conditions: Conditions, entries: Sequence[Entry]) -> Path:
    """Weights that have moved, as with their run, find the folder that they played in."""
    players = sorted(f"{entry.name}\n{entry.spec}\n{entry.weights}" for entry in entries)
    digest = hashlib.sha256("\n".join([conditions.model_dump_json(), *players]).encode())
    board = f"{conditions.size}x{conditions.size}"
    own = under / f"{board}-{digest.hexdigest()[:8]}"
    same = (path for path in sorted(under.glob(f"{board}-*")) if holds(path, conditions, entries))
    return own if own.exists() else next(same, own)
