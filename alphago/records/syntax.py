"""From a file to the nodes of each game's main line.

sgfmill parses. It is handed one main line at a time, so that a bad game spoils no other, the limits
hold before any memory is spent, and the games of one large file can go to several processes.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from sgfmill import sgf_grammar

from alphago.records.encoding import to_utf8
from alphago.records.refusals import (
    MAX_NESTING,
    MAX_PARTS,
    Reason,
    Refusal,
    check_file_size,
    quoted,
)

Node = dict[str, list[bytes]]

PLAIN_MOVES = "PLAINMOVES"
"""A property that stands for a run of nodes with a move each and nothing else, as in `BpdWdd`."""

# In Debian 12's Python, 3.11.2, a possessive group keeps what a failed last repeat had matched,
# unless it ends in a branch. `(?!)` is one that never matches.
VALUE = rb"\[(?:[^\\\]]++|\\.|(?!))*+\]"
_START = re.compile(rb"\((?:(?:\s*+;|(?!))++\s*+[A-Za-z]{1,64}+\s*+|\s*+[A-Z]{2})\[")
_ROOT = re.compile(rb"\(\s*+;\s*+(?:GM|FF|CA|SZ|AP|EV|GN|PB|PW)\[")
_PARENTHESIS = re.compile(rb"(?:[^()\[]++|%s|(?!))*+([()])" % VALUE, re.DOTALL)
_MOVE = re.compile(rb";\s*+[BW]\[[a-t]{0,2}\]")
_MOVE_OR_PARENTHESIS = re.compile(rb"(?<!\w)(?P<colour>[BWbw])\s*+(?=\[)|[()]|" + VALUE, re.DOTALL)
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:!doctype|html|head|body|\?xml|!--|script)", re.I)
_TO_SIMPLIFY = re.compile(
    rb"(?P<moves>(?:;[BW]\[[a-t]{2}\]\s*+(?=[;()])|(?!))++)"
    rb"|(?<!\w)(?:(?P<lower_case>[a-z]{1,2})|(?P<private>[A-Za-z]++[0-9_]\w*+))(?=\[)"
    rb"|(?P<space>\xc2\xa0|\xe3\x80\x80|\xe2\x80\x8b|\xef\xbb\xbf)|" + VALUE,
    re.DOTALL,
)
_VALUE_WITH_BRACKETS = re.compile(
    rb"\[((?:[^\\\[\]]++|\\.|\[[^\\\[\]]*+\]|(?!))*+)\]|\\.", re.DOTALL
)


class GameText(NamedTuple):
    """One game's main line, in UTF-8, not yet parsed."""

    text: bytes
    notes: tuple[str, ...] = ()
    whole: bytes = b""
    """The game with its variations, if those were asked for."""


def cut_games(data: bytes, *, whole: bool = False) -> Iterator[GameText | Refusal]:
    """Yield each game of a file, or why it cannot be had. There is at least one or the other."""
    try:
        check_file_size(len(data))
    except Refusal as refusal:
        yield refusal
        return
    text, guess = to_utf8(data)
    if _WEB_PAGE.match(text) or not _START.search(text):
        yield _why_no_game(text[:1000])
    else:
        note = f"CA does not give the encoding, so the text was read as {guess}"
        for game in _games(text, (note,) if guess else ()):
            yield game if whole or isinstance(game, Refusal) else game._replace(whole=b"")


def before_move(data: bytes, number: int) -> GameText | None:
    """The first game as it stands before that move, whatever follows. None if it is shorter."""
    check_file_size(len(data))
    text, depth = to_utf8(data)[0], 0
    start = found.start() if (found := _START.search(text)) else len(text)
    for part in _MOVE_OR_PARENTHESIS.finditer(text, start):
        if part[0] == b")":
            break
        depth += part[0] == b"("
        if part["colour"] and (number := number - 1) == 0:
            return GameText(
                b"%sPL[%s]" % (text[start : part.start()], part["colour"]) + b")" * depth
            )
    return None


def _why_no_game(head: bytes) -> Refusal:
    if _WEB_PAGE.match(head):
        return Refusal(Reason.NOT_SGF, "not an SGF file: it is a web page, saved in a game's place")
    if not head.strip(b"\xef\xbb\xbf\0 \t\r\n"):
        return Refusal(Reason.NOT_SGF, "not an SGF file: it is empty")
    if re.fullmatch(rb"\s*+\([\s;]*+[A-Za-z]*+\s*+", head):
        return Refusal(Reason.CUT_OFF, "the record is cut off at its very start")
    if re.search(rb"[\0-\x08\x0e-\x1a]", head) or "\ufffd" in quoted(head):
        return Refusal(Reason.NOT_SGF, "not an SGF file: it is not text")
    return Refusal(Reason.NOT_SGF, f"not an SGF file: no game in it, and it begins {quoted(head)}")


def _games(
    text: bytes, notes: tuple[str, ...], is_file: bool = True
) -> Iterator[GameText | Refusal]:
    start = _START.search(text)
    while start:
        try:
            main_line, end = _main_line(text, start.start())
        except Refusal as refusal:
            # A game that never closes has swallowed the later ones. Find them by their roots.
            roots = (root.start() for root in _ROOT.finditer(text, start.end()))
            if is_file and (second := next(roots, None)):
                for a, b in pairwise(chain([start.start(), second], roots, [len(text)])):
                    yield from _games(text[a:b], notes, is_file=False)
            else:
                yield refusal
            return
        whole, start = text[start.start() : end], _START.search(text, end)
        if _MOVE.search(text, end, start.start() if start else len(text)):
            yield GameText(
                main_line, (*notes, "moves after the closing parenthesis were left out"), whole
            )
        else:
            yield GameText(main_line, notes, whole)


def _main_line(text: bytes, start: int) -> tuple[bytes, int]:
    """The game at `start` with only the first branch of each fork, and where the game ends."""
    depth, at, main_line = 0, start, b""
    while found := _PARENTHESIS.match(text, at):
        at = found.end()
        if found[1] == b"(":
            depth += 1
            if depth > MAX_NESTING:
                message = f"the game is nested too deep: the limit is {MAX_NESTING:,} levels"
                raise Refusal(Reason.LIMIT, message)
            continue
        main_line = main_line or text[start : at - 1] + b")" * depth
        depth -= 1
        if depth == 0:
            return main_line, at
    raise Refusal(Reason.CUT_OFF, f"the record is cut off{_whereabouts(main_line, text, start)}")


def _whereabouts(main_line: bytes, text: bytes, start: int) -> str:
    if main_line:
        return " in a variation"
    moves = sum(1 for _ in _MOVE.finditer(text, start))
    if re.search(rb";\s*+[BW](?:\[[a-t]{0,2})?\s*+\Z", text[-40:]):
        return f" in move {moves + 1}"
    return f" after move {moves}" if moves else " before the first move"


def parse_nodes(game: GameText) -> tuple[list[Node], list[str]]:
    """Return the nodes, with runs of PLAIN_MOVES, and the notes so far. Raises Refusal."""
    text = game.text
    if text.count(b";") + text.count(b"[") > MAX_PARTS:
        message = f"the game is too long: the limit is {MAX_PARTS:,} nodes and values"
        raise Refusal(Reason.LIMIT, message)
    if not text[1:].lstrip().startswith(b";"):
        text = b"(;" + text[1:]
    try:
        return _parse(text), list(game.notes)
    except ValueError as error:
        fault = error
    try:
        escaped = with_brackets_escaped(text)
        return _parse(escaped), [*game.notes, "brackets inside a value were taken as text"]
    except ValueError:
        stop = sgf_grammar.tokenise(text)[1]
        moves = len(_MOVE.findall(text, 0, stop)) if text[stop:] else 0
        where = f" after move {moves}" if moves else ""
        what = f"unexpected {quoted(text[stop:])}" if text[stop:] else fault
        raise Refusal(Reason.MALFORMED, f"the SGF is malformed{where}: {what}") from None


def _parse(text: bytes) -> list[Node]:
    tree = sgf_grammar.parse_sgf_game(_TO_SIMPLIFY.sub(_simplify, text))
    return list(sgf_grammar.main_sequence_iter(tree))


def _simplify(found: re.Match[bytes]) -> bytes:
    """Fold plain moves, which are most of the parser's work, and mend what it would reject."""
    text = found[0]
    match found.lastgroup:
        case "moves":
            return b";%s[%s]" % (PLAIN_MOVES.encode(), text.translate(None, b";[] \t\r\n\f\v"))
        case "lower_case":
            return text.upper()
        case "private":
            return b"PRIVATE"
        case "space":
            return b" "
    if _MOVE.fullmatch(text[-6:]) and _swallows_a_move(found):
        message = f"the SGF is malformed: {quoted(text)} is never closed, and swallows a move"
        raise Refusal(Reason.MALFORMED, message)
    return text


def _swallows_a_move(value: re.Match[bytes]) -> bool:
    """A value that ends like `;W[cc]` is text, unless the game lacks that very move."""
    text, ending = value.string, value[0][-5:-4]
    if not (following := _MOVE.search(text, value.end())):
        return value[0][:-6].rstrip().endswith(b"\\]")
    black, white = (text.rfind(move, 0, value.start()) for move in (b";B[", b";W["))
    before = b"B" if black > white or (white < 0 and b"AB[" in text) else b"W"
    return before != ending and before in following[0]


def with_brackets_escaped(text: bytes) -> bytes:
    """Mend values such as `PB[Mira [3k]]`."""
    return _VALUE_WITH_BRACKETS.sub(_escape_brackets, text)


def _escape_brackets(found: re.Match[bytes]) -> bytes:
    # With a move inside, it is a value left open and not text.
    if found[1] is None or _MOVE.search(found[1]):
        return found[0]
    return b"[%s]" % re.sub(rb"(?<!\\)\]", rb"\\]", found[1])
