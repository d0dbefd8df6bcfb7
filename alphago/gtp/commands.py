"""The GTP commands: one small function each, in the table COMMANDS.

A command takes the context and then the client's words. It returns its reply, or a Stream where
the reply is written bit by bit, and refuses by raising AlphaGoError.
"""

import json
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from alphago.errors import AlphaGoError
from alphago.go import scoring
from alphago.go.game import Game, IllegalMove
from alphago.go.handicap import most_fixed_stones
from alphago.go.rules import Rules
from alphago.go.vertex import PASS, Colour, to_point, to_vertex
from alphago.gtp.analyzing import katago_line, leela_line, read_options
from alphago.gtp.clocks import byo_yomi, canadian
from alphago.gtp.engine import Engine
from alphago.gtp.handicap import free_handicap_points
from alphago.gtp.katago import describe_rules, read_rules
from alphago.gtp.log import log
from alphago.gtp.protocol import SYNTAX_ERROR, colour_of, integer, number
from alphago.players.thinker import Thinker, as_thinker
from alphago.search.analysis import Analysis


@dataclass(frozen=True)
class Context:
    """What a command can reach."""

    engine: Engine
    version: str
    interrupted: Event
    """Set as soon as the client has sent another line."""
    name: str = "alphago"


WriteLine = Callable[[str], None]
Stream = Callable[[WriteLine], None]
Command = Callable[..., str | Stream | None]


def boardsize(gtp: Context, size: str) -> None:
    lines = integer(size)
    try:
        gtp.engine.clear(lines)
    except AlphaGoError as error:
        log(str(error))
        raise AlphaGoError("unacceptable size") from None


def clear_board(gtp: Context) -> None:
    gtp.engine.clear(gtp.engine.game.size)


def komi(gtp: Context, points: str) -> None:
    gtp.engine.game.komi = number(points)


def play(gtp: Context, colour: str, vertex: str) -> None:
    side = colour_of(colour)
    try:
        gtp.engine.play(vertex, side)
    except AlphaGoError:
        raise AlphaGoError("illegal move") from None


def undo(gtp: Context) -> None:
    if not gtp.engine.game.moves:
        raise AlphaGoError("cannot undo")
    gtp.engine.undo()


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
    from alphago.records.sources import read_position  # Its libraries would slow the launch.

    words, moves = [first, *rest], None
    if rest and rest[-1].lstrip("+-").isdigit():
        moves = max(integer(words.pop(), least=0) - 1, 0)
    path = Path(" ".join(words))
    try:
        if not path.is_file():  # A pipe or a folder could keep the engine busy for ever.
            raise AlphaGoError(f"there is no file {path}")
        record = read_position(path, moves)
        terms = record.terms(rules=Rules.named(record.rules) or gtp.engine.rules)
        gtp.engine.begin(record.game(moves, terms), is_recorded=True)
        for assumption in terms.assumed:
            log(assumption)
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
    gtp.engine.clocks.correct(colour_of(colour), max(number(seconds), 0), integer(count, 0))


def final_score(gtp: Context) -> str:
    game = gtp.engine.game
    if not {*game.stones().flat} >= {*Colour}:  # Nothing is disputed.
        return scoring.result_of(game.score())
    counted = informed_count(game)
    if counted.is_estimate:
        log("The game is not finished, so its score is an estimate.")
    return scoring.result_of(counted.lead)


def final_status_list(gtp: Context, status: str) -> str:
    if status.lower() not in ("alive", "dead", "seki"):
        raise AlphaGoError(SYNTAX_ERROR)
    return " ".join(informed_count(gtp.engine.game).stones(scoring.Status[status.upper()]))


def informed_count(game: Game) -> scoring.Count:
    from alphago.players import counting  # Its libraries would slow the launch.

    return counting.informed_count(game)


def set_rules(gtp: Context, first: str, *rest: str) -> None:
    gtp.engine.rules = gtp.engine.game.rules = read_rules(" ".join([first, *rest]))


def analyze(gtp: Context, *words: str, as_katago: bool = False, plays: bool = False) -> Stream:
    engine, asked = gtp.engine, read_options(gtp.engine.game, words)
    thinker = engine.player if isinstance(engine.player, Thinker) else None
    if not plays or asked.avoided:
        as_thinker(engine.player)
    engine.player.prepare(engine.game.size)
    line_of = partial(leela_line, asked)
    if as_katago and thinker:
        line_of = partial(katago_line, asked, thinker.ownership(engine.turn_of(asked.colour)))

    def stream(write: WriteLine) -> None:
        def report(analysis: Analysis) -> None:
            write(line_of(analysis))

        with thinker.avoiding(asked.avoided) if thinker else nullcontext():
            if plays:
                write(f"play {engine.move(asked.colour, report=report, interval=asked.interval)}")
            else:
                engine.analyze(asked.colour, gtp.interrupted, report, asked.interval)

    return stream


COMMANDS: dict[str, Command] = {
    "protocol_version": lambda gtp: "2",
    "name": lambda gtp: gtp.name,
    "version": lambda gtp: gtp.version,
    "known_command": lambda gtp, name: "true" if name in COMMANDS else "false",
    "list_commands": lambda gtp: "\n".join(COMMANDS),
    "quit": lambda gtp: None,
    "showboard": lambda gtp: f"\n{gtp.engine.game}",
    "boardsize": boardsize,
    "clear_board": clear_board,
    "komi": komi,
    "play": play,
    "genmove": lambda gtp, colour: gtp.engine.move(colour_of(colour)),
    "reg_genmove": lambda gtp, colour: gtp.engine.suggest(colour_of(colour)),
    "undo": undo,
    "fixed_handicap": fixed_handicap,
    "place_free_handicap": place_free_handicap,
    "set_free_handicap": set_free_handicap,
    "loadsgf": loadsgf,
    "time_settings": time_settings,
    "time_left": time_left,
    "final_score": final_score,
    "final_status_list": final_status_list,
    "kgs-time_settings": kgs_time_settings,
    "kgs-genmove_cleanup": lambda gtp, colour: gtp.engine.move(colour_of(colour), cleanup=True),
    "kgs-rules": set_rules,
    "kgs-game_over": lambda gtp: gtp.engine.rest(),
    "lz-analyze": analyze,
    "lz-genmove_analyze": partial(analyze, plays=True),
    "kata-analyze": partial(analyze, as_katago=True),
    "kata-genmove_analyze": partial(analyze, as_katago=True, plays=True),
    "analyze": partial(analyze, as_katago=True),
    "genmove_analyze": partial(analyze, as_katago=True, plays=True),
    "kata-set-rules": set_rules,
    "kata-get-rules": lambda gtp: json.dumps(describe_rules(gtp.engine.game.rules)),
}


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
