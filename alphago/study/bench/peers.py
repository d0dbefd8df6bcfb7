"""Other programs, timed over GTP by the counts that they report themselves."""

import re
import shlex
import time

from alphago.errors import AlphaGoError
from alphago.go.game import Game
from alphago.go.vertex import to_vertex
from alphago.players.gtp_process import GtpProcess

_LONGEST_LOG = 20_000
_PACHI_LAG = 2
"""Pachi sets so many seconds of a clock aside."""


class Peer:
    def __init__(self, command: str) -> None:
        self._engine = GtpProcess(shlex.split(command), stderr_bytes=_LONGEST_LOG)

    def close(self) -> None:
        self._engine.close()

    def _set_up(self, game: Game) -> None:
        for command in f"boardsize {game.size}", "clear_board", f"komi {game.komi}":
            self._engine.ask(command)
        for colour, point in game.moves:
            self._engine.ask(f"play {colour.letter} {to_vertex(point, game.size)}")

    def _last_number(self, pattern: str, text: str) -> float:
        if not (found := re.findall(pattern, text)):
            raise AlphaGoError(f"{type(self).__name__} reported no speed: is that its command?")
        return float(found[-1])


class Pachi(Peer):
    def rate(self, game: Game, seconds: float) -> float:
        """Playouts a second, by its own log, which counts only the time in its tree search."""
        self._set_up(game)
        self._engine.ask(f"time_settings 0 {_PACHI_LAG + max(round(seconds), 1)} 1")
        self._engine.ask(f"genmove {game.to_play.letter}")
        time.sleep(0.1)  # Its log comes by another pipe.
        return self._last_number(r"(\d+) games/s,", self._engine.stderr)


class KataGo(Peer):
    def rate(self, game: Game, seconds: float) -> float:
        """Visits a second from an empty cache. It evaluates at most once for each."""
        self._set_up(game)
        for command in "kata-raw-nn 0", "clear_cache", f"kata-set-param maxTime {seconds}":
            self._engine.ask(command)
        started = time.perf_counter()
        reply = self._engine.ask(f"kata-genmove_analyze {game.to_play.letter} 1000 rootInfo true")
        return self._last_number(r"rootInfo .*?visits (\d+)", reply) / (
            time.perf_counter() - started
        )
