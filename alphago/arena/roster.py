"""The players of a tournament as one worker holds them, and the games that it plays with them."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import get_ident

from alphago.arena.conditions import Conditions
from alphago.arena.entrants import Entrant
from alphago.arena.folder import Entry, Result
from alphago.arena.referee import Outcome, Referee, Seat
from alphago.arena.schedule import Fixture
from alphago.arena.watchdog import Overdue, within
from alphago.datasets.actions import pack
from alphago.errors import AlphaGoError
from alphago.go.game import Game, to_rows
from alphago.go.vertex import Colour
from alphago.players.gtp import GtpPlayer
from alphago.players.load import create_player
from alphago.players.player import Player
from alphago.records.writing import to_sgf
from alphago.run.files import write_bytes
from alphago.workers.pool import Shared

MOST_LOADED = 10
"""How many players a worker keeps between games. The one that has waited longest makes room."""
_SECONDS_TO_CLOSE = 5


class Roster:
    """Loads players as they are needed, and keeps each until it forfeits."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        entries: Mapping[str, Entry],
        conditions: Conditions,
        timeout: float,
    ) -> None:
        self._entrants = {entrant.name: entrant for entrant in entrants}
        self._entries, self._conditions, self._timeout = entries, conditions, timeout
        self._timeouts = {entrant.name: timeout + entrant.seconds() for entrant in entrants}
        self._carried: dict[str, dict[str, bytes]] = {}
        self._by_thread: dict[int, dict[str, Player]] = {}

    @property
    def _players(self) -> dict[str, Player]:
        """In the process of a GPU, each of many threads has a game and players of its own."""
        return self._by_thread.setdefault(get_ident(), {})

    def carry_files(self) -> None:
        """Take the weights along. A worker may have no disk in common, and training may go on."""
        copies: dict[bytes, bytes] = {}
        for entrant in self._entrants.values():
            files = entrant.files().items()
            self._carried[entrant.name] = {name: copies.setdefault(b, b) for name, b in files}

    def try_out(self, name: str) -> None:
        """Raise AlphaGoError unless the player starts, and takes this size of board."""
        with closing(self):
            player = self._player(name)
            try:
                return within(self._timeout, partial(player.prepare, self._conditions.size))
            except Overdue:
                problem = f"it gave no answer in {self._timeout:g} seconds"
            except AlphaGoError as error:
                problem = str(error)
        stderr = player.stderr if isinstance(player, GtpPlayer) else ""
        last_words = f". Its standard error ends:\n{stderr}" if stderr else ""
        raise AlphaGoError(f"{name} cannot start: {problem}{last_words}")

    def play(self, fixture: Fixture, opening: Game) -> tuple[Result, bytes]:
        """Play a game, and return it with its SGF record."""
        black, white = (
            Seat(self._player(name), self._timeouts[name], self._conditions.clock)
            for name in (fixture.black, fixture.white)
        )
        referee = Referee(opening, {Colour.BLACK: black, Colour.WHITE: white})
        outcome = referee.play(fixture.seed(self._conditions.seed))
        line = pack(*to_rows(outcome.game.setup + outcome.game.moves).T).tobytes()
        result = Result(
            *fixture,
            outcome.result,
            moves=(black.moves, white.moves),
            seconds=(round(black.seconds, 6), round(white.seconds, 6)),
            digest=hashlib.sha256(line).hexdigest()[:16],
            forfeit=outcome.forfeit,
        )
        if result.forfeit and result.loser in self._players:
            self._dismiss(result.loser)
        return result, _record(result, outcome, len(opening.moves))

    def close(self) -> None:
        """Close the players. A roster that holds none can be sent to a worker."""
        for name in list(self._players):
            self._dismiss(name)

    def _player(self, name: str) -> Player:
        if given := self._entrants[name].player:
            return given
        loaded = self._players.pop(name, None)
        self._players[name] = loaded or self._load(self._entrants[name])
        if len(self._players) > MOST_LOADED:
            self._dismiss(next(iter(self._players)))
        return self._players[name]

    def _load(self, entrant: Entrant) -> Player:
        if not (carried := self._carried.get(entrant.name)):
            return self._create(entrant)
        with TemporaryDirectory(prefix="alphago-") as folder:
            for name, content in carried.items():
                write_bytes(Path(folder, name), content)
            player = self._create(Entrant(replace(entrant.spec, source=folder)))
            player.prepare(self._conditions.size)
        return player

    def _create(self, entrant: Entrant) -> Player:
        if entrant.weights(self._conditions.size) != self._entries[entrant.name].weights:
            raise AlphaGoError(f"the weights of {entrant.name} changed as the tournament began")
        return create_player(entrant.spec)

    def _dismiss(self, name: str) -> None:
        with suppress(Exception):  # A player that has failed may well fail to close.
            within(_SECONDS_TO_CLOSE, self._players.pop(name).close)


def play_fixture(task: tuple[Shared[Roster], Fixture, Game]) -> tuple[Result, bytes]:
    """What a worker is given to do."""
    roster, fixture, opening = task
    return roster.get().play(fixture, opening)


def _record(result: Result, outcome: Outcome, opening_moves: int) -> bytes:
    comment = f"Opening {result.opening}, of {opening_moves} moves."
    if result.forfeit:
        comment += f"\n{result.loser} forfeits: {result.forfeit.reason}\n{result.forfeit.stderr}"
    game = outcome.game
    return to_sgf(
        game,
        black=result.black,
        white=result.white,
        result=result.result,
        comment=comment.strip(),
        comments={
            index: f"{game.moves[index].colour.name.title()}'s win rate: {rate:.1%}"
            for index, rate in outcome.win_rates.items()
        },
    )
