"""The GTP commands: one small function each, in the table COMMANDS.

A command takes the context and then the client's words. It returns its reply, or a Stream where
the reply is written bit by bit, and refuses by raising AlphaGoError.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event

from alphago.errors import AlphaGoError
from alphago.go import scoring
from alphago.go.game import Game, IllegalMove
from alphago.go.handicap import most_fixed_stones
from alphago.go.vertex import PASS, Colour, to_point, to_vertex
from alphago.gtp.clocks import byo_yomi, canadian
from alphago.gtp.engine import Engine
from alphago.gtp.handicap import free_handicap_points
from alphago.gtp.log import log
from alphago.gtp.protocol import SYNTAX_ERROR, format_analysis, integer, number
from alphago.players.thinker import Report, as_thinker


@dataclass(frozen=True)
class Context:
    """What a command can reach."""

    engine: Engine
    version: str
    interrupted: Event
    """Set as soon as the client has sent another line."""


WriteLine = Callable[[str], None]
Stream = Callable[[WriteLine], None]
Command = Callable[..., str | Stream | None]


def boardsize(gtp: Context, size: str) -> None:
    lines = integer(size)
    try:
        gtp.engine.begin(Game(lines, gtp.engine.game.komi))
    except AlphaGoError as error:
        log(str(error))
        raise AlphaGoError("unacceptable size") from None


def clear_board(gtp: Context) -> None:
    gtp.engine.begin(Game(gtp.engine.game.size, gtp.engine.game.komi))


def komi(gtp: Context, points: str) -> None:
    gtp.engine.game.komi = number(points)


def play(gtp: Context, colour: str, vertex: str) -> None:
    side = _colour(colour)
    try:
        gtp.engine.game.play(vertex, side, superko=False)
    except AlphaGoError:
        raise AlphaGoError("illegal move") from None


def undo(gtp: Context) -> None:
    if not gtp.engine.game.moves:
        raise AlphaGoError("cannot undo")
    gtp.engine.game.undo()
    gtp.engine.rest()


def fixed_handicap(gtp: Context, stones: str) -> str:
    return _place_handicap(gtp.engine.game, stones, most_fixed_stones(gtp.engine.game.size))


def place_free_handicap(gtp: Context, stones: str) -> str:
    return _place_handicap(gtp.engine.game, stones, gtp.engine.game.size**2 - 1)


def set_free_handicap(gtp: Context, *vertices: str) -> None:
    game = gtp.engine.game
    _require_empty(game)
    try:
        points = [to_point(vertex, game.size) for vertex in vertices]
        if len(points) < 2 or PASS in points:
            raise IllegalMove("a handicap is two stones or more")
        game.set_up(black=points, handicap=len(points))
    except AlphaGoError:
        raise AlphaGoError("bad vertex list") from None


def loadsgf(gtp: Context, first: str, *rest: str) -> None:
    from alphago.records.sources import read_file  # Its libraries would slow the launch.

    words, moves = [first, *rest], None
    if rest and rest[-1].lstrip("+-").isdigit():
        moves = max(integer(words.pop(), least=0) - 1, 0)
    path = Path(" ".join(words))
    try:
        if not path.is_file():  # A pipe or a folder could keep the engine busy for ever.
            raise AlphaGoError(f"there is no file {path}")
        gtp.engine.begin(read_file(path)[0].game(moves))
    except (AlphaGoError, OSError) as error:
        log(str(error))
        raise AlphaGoError("cannot load file") from None


def time_settings(gtp: Context, main: str, period: str, stones: str) -> None:
    gtp.engine.clocks.agree(canadian(number(main, 0), number(period, 0), integer(stones, 0)))


def kgs_time_settings(gtp: Context, *words: str) -> None:
    match [word.lower() for word in words]:
        case ["none"]:
            gtp.engine.clocks.agree(None)
        case ["absolute", main]:
            time_settings(gtp, main, "0", "0")
        case ["canadian", main, period, stones]:
            time_settings(gtp, main, period, stones)
        case ["byoyomi", main, period, periods]:
            clock = byo_yomi(number(main, 0), number(period, 0), integer(periods, 0))
            gtp.engine.clocks.agree(clock)
        case _:
            raise AlphaGoError(SYNTAX_ERROR)


def time_left(gtp: Context, colour: str, seconds: str, count: str) -> None:
    gtp.engine.clocks.correct(_colour(colour), max(number(seconds), 0), integer(count, 0))


def final_status_list(gtp: Context, status: str) -> str:
    if status.lower() not in ("alive", "dead", "seki"):
        raise AlphaGoError(SYNTAX_ERROR)
    return " ".join(scoring.count(gtp.engine.game).stones(scoring.Status[status.upper()]))


def kgs_rules(gtp: Context, rules: str) -> None:
    if rules.lower() != "chinese":
        raise AlphaGoError(f"unsupported rules {rules}: only chinese is played")


def lz_analyze(gtp: Context, *words: str) -> Stream:
    colour, interval = _analysis_options(gtp.engine.game, words)
    as_thinker(gtp.engine.player).prepare(gtp.engine.game.size)
    return lambda write: gtp.engine.analyze(colour, gtp.interrupted, _reporter(write), interval)


def lz_genmove_analyze(gtp: Context, *words: str) -> Stream:
    colour, interval = _analysis_options(gtp.engine.game, words)
    gtp.engine.player.prepare(gtp.engine.game.size)

    def stream(write: WriteLine) -> None:
        write(f"play {gtp.engine.move(colour, report=_reporter(write), interval=interval)}")

    return stream


COMMANDS: dict[str, Command] = {
    "protocol_version": lambda gtp: "2",
    "name": lambda gtp: "alphago",
    "version": lambda gtp: gtp.version,
    "known_command": lambda gtp, name: "true" if name in COMMANDS else "false",
    "list_commands": lambda gtp: "\n".join(COMMANDS),
    "quit": lambda gtp: None,
    "showboard": lambda gtp: f"\n{gtp.engine.game}",
    "boardsize": boardsize,
    "clear_board": clear_board,
    "komi": komi,
    "play": play,
    "genmove": lambda gtp, colour: gtp.engine.move(_colour(colour)),
    "reg_genmove": lambda gtp, colour: gtp.engine.suggest(_colour(colour)),
    "undo": undo,
    "fixed_handicap": fixed_handicap,
    "place_free_handicap": place_free_handicap,
    "set_free_handicap": set_free_handicap,
    "loadsgf": loadsgf,
    "time_settings": time_settings,
    "time_left": time_left,
    "final_score": lambda gtp: scoring.result_of(scoring.final_score(gtp.engine.game)),
    "final_status_list": final_status_list,
    "kgs-time_settings": kgs_time_settings,
    "kgs-genmove_cleanup": lambda gtp, colour: gtp.engine.move(_colour(colour), cleanup=True),
    "kgs-rules": kgs_rules,
    "kgs-game_over": lambda gtp: gtp.engine.rest(),
    "lz-analyze": lz_analyze,
    "lz-genmove_analyze": lz_genmove_analyze,
}


def _colour(word: str) -> Colour:
    try:
        return Colour.parse(word)
    except AlphaGoError:
        raise AlphaGoError(SYNTAX_ERROR) from None


def _require_empty(game: Game) -> None:
    if game.setup or game.moves:
        raise AlphaGoError("board not empty")


def _place_handicap(game: Game, stones: str, most: int) -> str:
    if not 2 <= integer(stones) <= most:
        raise AlphaGoError("invalid number of stones")
    _require_empty(game)
    points = free_handicap_points(game.size, integer(stones))
    game.set_up(black=points, handicap=len(points))
    return " ".join(to_vertex(point, game.size) for point in points)


def _analysis_options(game: Game, words: tuple[str, ...]) -> tuple[Colour, float]:
    """Read `[COLOUR] [CENTISECONDS | interval N]` as a side and seconds."""
    colour = game.to_play
    if words and words[0].isalpha() and words[0] != "interval":
        colour, words = _colour(words[0]), words[1:]
    match words:
        case ():
            return colour, 1.0
        case (centiseconds,) | ("interval", centiseconds):
            return colour, max(integer(centiseconds, 0), 1) / 100
    raise AlphaGoError(SYNTAX_ERROR)


def _reporter(write: WriteLine) -> Report:
    return lambda analysis: write(format_analysis(analysis))
