"""The one reader of SGF. docs/records.md gives its rules."""

import re
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray
from sgfmill import sgf_grammar

from alphago.go.game import Move, to_rows
from alphago.go.handicap import handicap_points, most_fixed_stones
from alphago.go.vertex import MAX_SIZE, MIN_SIZE, Colour
from alphago.records.record import Record
from alphago.records.refusals import Reason, Refusal, printable, quoted
from alphago.records.stones import check_legal, read_stones
from alphago.records.syntax import GameText, Node, cut_games, parse_nodes
from alphago.records.values import parse_komi, parse_winner, plain, whole_number

_FACTS = frozenset(["GM", "SZ", "KM", "HA", "RE", "AP", "PB", "PW", "BR", "WR", "DT", "RU"])
_FOX = {"foxwq", "yuanyu"}
_LONGEST_FACT = 1000


def read_games(data: bytes) -> list[Record]:
    """Read a file's games, of which there is at least one. Raises AlphaGoError if any is bad."""
    games = cut_games(data)
    first = list(islice(games, 2))
    records: list[Record] = []
    try:
        for game in chain(first, games):
            if isinstance(game, Refusal):
                raise game
            records.append(read_game(game))
    except Refusal as refusal:
        which = f"game {len(records) + 1}: " if len(first) > 1 else ""
        raise Refusal(refusal.reason, f"{which}{refusal}") from None
    return records


def read_game(game: GameText) -> Record:
    """Read one game that `cut_games` found. Raises Refusal."""
    nodes, notes = parse_nodes(game)
    facts = _facts(nodes)
    for name in facts.get("GM", ()):
        if whole_number(name) != 1 and plain(name) != "go":
            raise Refusal(Reason.NOT_GO, f"not a game of Go: it is GM[{quoted(name)}]")
    size = _size(facts.get("SZ", ["19"]))
    setup, moves, edits, turn = read_stones(nodes, size)
    handicap = _handicap(facts.get("HA", ["0"])[0], setup, moves[:, 0], notes)
    is_black_first = moves[0, 0] > 0 if len(moves) else turn == b"B"
    if handicap and not setup and not is_black_first:
        setup = _implied_stones(size, handicap, notes)
    stones = to_rows([Move(colour, point) for point, colour in setup.items()])
    rows = np.concatenate([stones, moves])
    check_legal(rows, len(setup), edits, size)
    notes += [f"stones are added or removed after move {number}" for number in [*edits][:3]]

    text = {name: facts.get(name, [""])[0] for name in _FACTS}
    komi = _komi(facts, is_even=not setup and not whole_number(text["HA"]), notes=notes)
    winners = {parse_winner(result) for result in facts.get("RE", [])}
    winner = winners.pop() if len(winners) == 1 else None
    if text["RE"] and not winner:
        notes.append(f"{_written('RE', facts['RE'])} names no one winner, so the result is unknown")
    return Record(
        size=size,
        rows=rows,
        setup_count=len(setup),
        edits=edits,
        to_play=_to_play(moves[:, 0], turn, handicap),
        komi=komi,
        handicap=handicap,
        winner=winner,
        result=text["RE"],
        black=text["PB"],
        white=text["PW"],
        black_rank=text["BR"],
        white_rank=text["WR"],
        date=text["DT"],
        rules=text["RU"],
        notes=tuple(notes),
    )


def _facts(nodes: Sequence[Node]) -> dict[str, list[str]]:
    """The values that say something about the whole game, in whichever node they stand."""
    facts: dict[str, list[str]] = {}
    for node in nodes:
        for name in _FACTS.intersection(node):
            for raw in node[name]:
                value = raw[:_LONGEST_FACT]
                value = sgf_grammar.simpletext_value(value) if b"\\" in value else value
                text = value.replace(b"\r\n", b" ").decode(errors="replace")
                if text := printable(text).strip():
                    facts.setdefault(name, []).append(text)
    return facts


def _written(name: str, values: Sequence[str]) -> str:
    return name + "".join(f"[{quoted(value)}]" for value in values[:3])


def _size(values: Sequence[str]) -> int:
    sizes = set()
    for value in values:
        sides = [whole_number(side) for side in re.split("[:x×*]", plain(value).rstrip("路줄"))]
        if None in sides or len(sides) > 2:
            raise Refusal(Reason.BOARD, f"{_written('SZ', [value])} is not a board size")
        if sides[0] != sides[-1]:
            raise Refusal(Reason.BOARD, f"the board is not square: {_written('SZ', [value])}")
        sizes.add(sides[0] or 0)
    if len(sizes) > 1:
        raise Refusal(Reason.BOARD, f"the game has two board sizes: {_written('SZ', values)}")
    if not MIN_SIZE <= (size := sizes.pop()) <= MAX_SIZE:
        message = f"the board size must be from {MIN_SIZE} to {MAX_SIZE}, not {size}"
        raise Refusal(Reason.BOARD, message)
    return size


def _komi(facts: dict[str, list[str]], *, is_even: bool, notes: list[str]) -> float | None:
    if not (values := facts.get("KM")):
        return None
    programs = {name.partition(":")[0].lower() for name in facts.get("AP", ())}
    if "alphago" in programs and re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]+)?(e-[0-9]+)?", values[0]):
        return float(values[0])
    komi, converted = parse_komi(values[0])
    if komi == 0 and is_even and programs & _FOX:
        notes.append("Fox writes KM[0] for an even game that had a komi, so the komi is unknown")
        return None
    if komi is None or any(parse_komi(other)[0] != komi for other in values[1:]):
        notes.append(f"{_written('KM', values)} is ambiguous, so the komi is unknown")
        return None
    if converted:
        notes.append(f"{_written('KM', values)} was read as {komi:g} points")
    return komi


def _handicap(
    value: str, setup: dict[int, Colour], turns: NDArray[np.int16], notes: list[str]
) -> int:
    """HA, where the stones bear it out. They may be set up, played in a row, or left implied."""
    handicap = whole_number(value.rstrip("子점"))
    if handicap in (0, 1):
        return 0
    in_a_row = int(np.argmin(np.append(turns, 0) > 0))
    given = sum(colour is Colour.BLACK for colour in setup.values()) + in_a_row
    if handicap and (given >= handicap or not (given or setup)):
        return handicap
    notes.append(f"HA[{quoted(value)}] does not match the stones, so it was left out")
    return 0


def _implied_stones(size: int, handicap: int, notes: list[str]) -> dict[int, Colour]:
    if handicap > most_fixed_stones(size):
        raise Refusal(Reason.SETUP, f"HA[{handicap}] comes without its stones")
    notes.append(f"HA[{handicap}] comes without its stones, so they went on the standard points")
    return dict.fromkeys(handicap_points(size, handicap), Colour.BLACK)


def _to_play(turns: NDArray[np.int16], player: bytes, handicap: int) -> Colour:
    is_white = player[:1] in b"Ww2" if player else turns[-1] > 0 if len(turns) else handicap
    return Colour.WHITE if is_white else Colour.BLACK
