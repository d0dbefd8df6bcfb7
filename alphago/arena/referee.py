"""One game, under a referee who keeps the board and the clocks and trusts neither player."""

import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypeVar

from alphago.arena.watchdog import Overdue, Watchdog
from alphago.errors import AlphaGoError
from alphago.go.clock import Clock
from alphago.go.game import Game
from alphago.go.scoring import final_score, result_of
from alphago.go.vertex import RESIGN, Colour
from alphago.players.gtp import GtpPlayer
from alphago.players.gtp_process import STDERR_BYTES
from alphago.players.player import Choice, Player

T = TypeVar("T")
Cause = Literal["crash", "hang", "time", "illegal"]

_OUT_OF_TIME = "it ran out of time"


@dataclass(frozen=True)
class Forfeit:
    """Why a player lost without being outplayed."""

    cause: Cause
    reason: str
    stderr: str = ""
    """The end of a program's standard error, or of the traceback of one of our own players."""


@dataclass
class Seat:
    """One side of a game, and what the referee has noted about it."""

    player: Player
    timeout: float
    """The seconds after which it has hung, where no clock is running."""
    clock: Clock | None = None
    moves: int = 0
    seconds: float = 0.0


@dataclass
class Outcome:
    """A game as far as it went."""

    game: Game
    result: str = ""
    """As SGF writes it: B+2.5, W+R, B+T for time, W+F for any other forfeit, or 0."""
    forfeit: Forfeit | None = None
    win_rates: dict[int, float] = field(default_factory=dict)
    """The mover's own estimate, by the index of the move."""


class _Foul(Exception):
    def __init__(self, cause: Cause, reason: str, details: str = "") -> None:
        self.cause, self.reason, self.details = cause, reason, details


class Referee:
    """Plays one game from an opening. A player who forfeits must be closed, and not used again."""

    def __init__(self, opening: Game, seats: Mapping[Colour, Seat]) -> None:
        self._outcome = Outcome(opening.copy())
        self._seats = seats
        self._watchdog = Watchdog()
        self._turn = Colour.BLACK
        self._on_the_clock = False

    def play(self, seed: int) -> Outcome:
        """Play to the end. Whatever a player does wrong ends in its forfeit, not in an error."""
        try:
            self._watchdog.run(partial(self._play, seed))
        except _Foul as foul:
            self._forfeit(foul)
        except Overdue:
            silence = f"it gave no answer in {self._seats[self._turn].timeout:g} seconds"
            on_the_clock = self._on_the_clock
            self._forfeit(_Foul("time", _OUT_OF_TIME) if on_the_clock else _Foul("hang", silence))
        return self._outcome

    def _play(self, seed: int) -> None:
        outcome, game = self._outcome, self._outcome.game
        for colour, seat in self._seats.items():
            self._turn = colour
            self._ask(partial(seat.player.prepare, game.size), seat.timeout)
            self._ask(partial(seat.player.reset, 2 * seed + (colour > 0)), seat.timeout)
        while not game.is_over:
            self._turn = game.to_play
            choice = self._choice(self._seats[self._turn])
            if choice.move == RESIGN:
                outcome.result = f"{self._turn.opponent.letter}+R"
                return
            try:
                game.play(choice.move)
            except AlphaGoError as error:
                raise _Foul("illegal", str(error)) from None
            if choice.win_rate is not None:
                outcome.win_rates[len(game.moves) - 1] = choice.win_rate
        outcome.result = result_of(final_score(game))

    def _choice(self, seat: Seat) -> Choice:
        choose = partial(seat.player.choose, self._outcome.game.copy(), seat.clock)
        self._on_the_clock = seat.clock is not None
        started = time.monotonic()
        choice = self._ask(choose, seat.clock.limit if seat.clock else seat.timeout)
        seconds = time.monotonic() - started
        seat.moves += 1
        seat.seconds += seconds
        if seat.clock:
            seat.clock = seat.clock.after(seconds)
            if seat.clock is None:
                raise _Foul("time", _OUT_OF_TIME)
        if not (isinstance(choice, Choice) and isinstance(choice.move, str)):
            raise _Foul("illegal", f"it answered {choice!r}, which is no move")
        return choice

    def _ask(self, question: Callable[[], T], seconds: float) -> T:
        try:
            return self._watchdog.call(question, seconds)
        except AlphaGoError as error:
            raise _Foul("crash", str(error)) from None
        except (Exception, SystemExit) as error:
            raise _Foul("crash", f"it raised {error!r}", traceback.format_exc()) from None

    def _forfeit(self, foul: _Foul) -> None:
        player, stderr = self._seats[self._turn].player, foul.details[-STDERR_BYTES:]
        if isinstance(player, GtpPlayer):
            player.close()  # Only then has all that it wrote arrived.
            stderr = player.stderr
        self._outcome.forfeit = Forfeit(foul.cause, foul.reason, stderr)
        self._outcome.result = (
            f"{self._turn.opponent.letter}+{'T' if foul.cause == 'time' else 'F'}"
        )
