"""Another program as a player, reached over GTP."""

import math
import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

from alphago.errors import AlphaGoError
from alphago.go.clock import Clock
from alphago.go.game import Game, Move
from alphago.go.rules import Rules
from alphago.go.vertex import RESIGN, Colour, to_point, to_vertex
from alphago.players.gtp_process import CommandRefused, EngineError, GtpProcess
from alphago.players.player import Choice, Player
from alphago.run.files import expanded
from alphago.run.settings import Settings

_GAMES_FOLDER = "/usr/games"
"""Where Debian installs engines. It is often missing from PATH."""
_WHITES_FIGURE = re.compile(r"\bwhite(\w+) (-?\d+\.\d+)")


class Options(Settings):
    """There are no keys: all that follows `gtp:` is the command."""


class GtpPlayer(Player):
    """Keeps the program's board in step with the game. The program starts when first needed."""

    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._process: GtpProcess | None = None
        self._running = False
        self._rules = Rules.CHINESE
        self.reset(0)

    @property
    def stderr(self) -> str:
        """The end of the program's standard error, also after it has been closed."""
        return self._process.stderr if self._process else ""

    def prepare(self, size: int) -> None:
        self.reset(0)
        self._ask(f"boardsize {size}")

    def reset(self, seed: int) -> None:
        self._start: object = None
        self._moves: list[Move] = []
        self._knows_clock = False

    def choose(self, game: Game, clock: Clock | None = None) -> Choice:
        try:
            self._follow(game)
            if clock:
                self._tell_time(game.to_play, clock)
            answer = self._ask(f"genmove {game.to_play.letter}")
            if answer.lower() == RESIGN:
                return Choice(RESIGN)
            point = _point(answer, game.size)
        except BaseException:
            self.reset(0)  # There is no telling what its board holds now.
            raise
        self._moves.append(Move(game.to_play, point))
        return Choice(to_vertex(point, game.size))

    def glance(self, game: Game) -> tuple[float, float]:
        """The mover's value and lead by one pass of its network, or NaN without `kata-raw-nn`."""
        self._follow(game)
        try:
            found = dict(_WHITES_FIGURE.findall(self._ask("kata-raw-nn 0")))
        except CommandRefused:
            found = {}
        win, loss, lead = (float(found.get(name, "nan")) for name in ("Win", "Loss", "Lead"))
        return (loss - win) * game.to_play, -lead * game.to_play

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._running = False
        self.reset(0)

    def _ask(self, command: str) -> str:
        if not (self._process and self._running):
            self._process, self._running = GtpProcess(self._command), True
            self._rules = Rules.CHINESE  # Those that its command line is meant to give.
        return self._process.ask(command)

    def _follow(self, game: Game) -> None:
        """Send the moves that the program has not seen, from an empty board if need be."""
        start = (game.size, game.komi, game.rules, game.handicap, tuple(game.setup))
        if start != self._start or game.moves[: len(self._moves)] != self._moves:
            self.prepare(game.size)
            self._ask("clear_board")
            self._set_up(game)
            self._start = start
        self._play(game.moves[len(self._moves) :], game.size)
        self._moves = list(game.moves)

    def _set_up(self, game: Game) -> None:
        if game.rules != self._rules:
            self._rules = game.rules
            for command in (
                f"kgs-rules {game.rules.replace('-', '_')}",
                f"kata-set-rules {game.rules}",
            ):
                with suppress(CommandRefused):
                    self._ask(command)
        if [stone.colour for stone in game.setup] == [Colour.BLACK] * game.handicap != []:
            with suppress(CommandRefused):
                vertices = " ".join(to_vertex(stone.point, game.size) for stone in game.setup)
                self._ask(f"komi {game.komi:g}")
                self._ask(f"set_free_handicap {vertices}")
                return
        # The program knows of no handicap, so White's points for one go into the komi.
        self._ask(f"komi {game.komi + game.rules.compensation(game.handicap):g}")
        self._play(game.setup, game.size)

    def _play(self, moves: list[Move], size: int) -> None:
        for colour, point in moves:
            self._ask(f"play {colour.letter} {to_vertex(point, size)}")

    def _tell_time(self, colour: Colour, clock: Clock) -> None:
        """GTP counts whole seconds, so round down. A program may know no time commands."""
        main, period = math.floor(clock.main), max(math.floor(clock.period), 1)
        if not self._knows_clock:
            self._knows_clock = True
            overtime = f"{period} {clock.stones or 1}" if clock.period else "0 0"
            with suppress(CommandRefused):
                self._ask(f"time_settings {main if clock.period else max(main, 1)} {overtime}")
        if main or not clock.period:
            left = f"{main} 0"
        elif clock.stones:
            seconds = math.floor(clock.period - clock.period_used)
            left = f"{seconds} {clock.stones - clock.stones_played}"
        else:
            left = f"{period} 1"  # Plain GTP has no byo-yomi, but one stone a period keeps it.
        with suppress(CommandRefused):
            self._ask(f"time_left {colour.letter} {left}")


def _point(answer: str, size: int) -> int:
    try:
        return to_point(answer, size)
    except AlphaGoError:
        raise EngineError(f"it answered genmove with {answer[:40]!r}, which is no move") from None


def create(source: str | None, options: Options) -> Player:
    """Split the command as a shell would, and find its program. No shell runs it."""
    try:
        name, *arguments = shlex.split(source or "")
        program = str(expanded(Path(name))) if name.startswith("~") else name
    except ValueError as error:
        raise AlphaGoError(f"cannot read the command {source}: {error}") from None
    if not (found := shutil.which(program) or shutil.which(program, path=_GAMES_FOLDER)):
        raise AlphaGoError(f"cannot start {name!r}: no such program, or it is not executable")
    return GtpPlayer([found, *arguments])
