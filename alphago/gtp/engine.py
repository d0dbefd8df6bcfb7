"""A game, its clocks and a player, which any protocol could drive."""

import math
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

from alphago.errors import AlphaGoError
from alphago.go.game import Game
from alphago.go.rules import Rules
from alphago.go.vertex import RESIGN, Colour
from alphago.gtp.clocks import Clocks
from alphago.gtp.handicap import implied_handicap
from alphago.gtp.log import log
from alphago.players.end_of_game import cleanup_move
from alphago.players.player import Player
from alphago.players.thinker import Report, Thinker, as_thinker
from alphago.search.timing import allowance

FIRST_SIZE = 19


class Engine:
    """Loads its player in the background. Only what needs the player waits for it.

    A method that raises AlphaGoError has changed nothing.
    """

    def __init__(self, load: Callable[[], Player], rules: Rules | None = None) -> None:
        self.game = Game(FIRST_SIZE, rules=rules or Rules.CHINESE)
        self.rules = rules
        """Those that the user or the client has named."""
        self._infers_handicap = True
        self.clocks = Clocks()
        self._games = 0
        self._has_moved = False
        self._awaited: int | None = None  # The length of the game while the engine's move is last.
        loader = ThreadPoolExecutor(1, thread_name_prefix="load-player")
        self.loading = loader.submit(_load_and_prepare, load)
        loader.shutdown(wait=False)

    @property
    def player(self) -> Player:
        return self.loading.result()

    def begin(self, game: Game, *, is_recorded: bool = False) -> None:
        """Start on another game with full clocks, if the player can play on its board."""
        self.player.prepare(game.size)
        if self._has_moved:
            self._games += 1
            self.player.reset(self._games)
        self.game, self._has_moved, self._awaited = game, False, None
        self._infers_handicap = not is_recorded
        self.clocks.restart()

    def clear(self, size: int) -> None:
        self.begin(Game(size, self.game.komi, rules=self.rules or Rules.CHINESE))

    def play(self, move: str, colour: Colour) -> None:
        self.game.play(move, colour, superko=False)
        self._recount_handicap()

    def undo(self) -> None:
        self.game.undo()
        self._recount_handicap()
        self.rest()

    def suggest(
        self, colour: Colour, *, report: Report | None = None, interval: float = 1.0
    ) -> str:
        """The move that `colour` would play: a vertex, "pass" or "resign"."""
        player, game, clock = self.player, self.turn_of(colour), self.clocks[colour]
        if isinstance(player, Thinker):
            return player.choose(game, clock, report=report, interval=interval).move
        choice = player.choose(game, clock)
        if choice.nodes:
            log(f"{choice.nodes:,} nodes, line {' '.join(choice.line)}")
        return choice.move

    def move(
        self,
        colour: Colour,
        *,
        cleanup: bool = False,
        report: Report | None = None,
        interval: float = 1.0,
    ) -> str:
        """Choose a move and play it. With `cleanup`, capture dead stones rather than pass."""
        self.loading.result()
        started, clock = time.monotonic(), self.clocks[colour]
        allowed = allowance(clock, self.game).longest if clock else math.inf
        move = self.suggest(colour, report=report, interval=interval)
        if cleanup and move == "pass":
            move = cleanup_move(self.turn_of(colour))
        if move != RESIGN:
            self.game.play(move, colour)
            self._recount_handicap()
        self.clocks.charge(colour, time.monotonic() - started, allowed)
        self._has_moved = True
        self._awaited = len(self.game.moves) if move != RESIGN else None
        return move

    def analyze(self, colour: Colour, stop: Event, report: Report, interval: float) -> None:
        """Search for `colour` until `stop` is set."""
        thinker = as_thinker(self.player)
        thinker.think(self.turn_of(colour), stop=stop, report=report, interval=interval)
        stop.wait()

    def ponder(self, stop: Event) -> None:
        """If the engine is waiting for an answer to its move, search until `stop` is set."""
        is_waiting = self._awaited == len(self.game.moves) and not self.game.is_over
        if is_waiting and not stop.is_set() and isinstance(self.player, Thinker):
            self.player.think(self.game, stop=stop)

    def rest(self) -> None:
        """The game has ended, so there is nothing to ponder."""
        self._awaited = None

    def close(self) -> None:
        """Stop the player. Raises what kept it from loading, if anything did."""
        self.player.close()

    def _recount_handicap(self) -> None:
        if self._infers_handicap:
            self.game.handicap = implied_handicap(self.game)

    def turn_of(self, colour: Colour) -> Game:
        game = self.game.copy()
        game.to_play = colour
        return game


def _load_and_prepare(load: Callable[[], Player]) -> Player:
    player = load()
    with suppress(AlphaGoError):  # The client may well ask for a size that the player can play.
        player.prepare(FIRST_SIZE)
        if path := player.arithmetic(FIRST_SIZE):
            print(f"The networks run in {path}.", file=sys.stderr)
    return player
