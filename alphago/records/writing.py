"""A game as SGF."""

import re
from collections.abc import Mapping
from functools import cache
from types import MappingProxyType

from sgfmill import sgf_grammar

from alphago import __version__
from alphago.go.game import Game
from alphago.go.vertex import Colour

_MOVES_A_LINE = 12
_LIKE_A_MOVE = re.compile(rb"\[(?=[a-t]{0,2}\Z)")
"""Text that ends in `;B[pd` would look like a value that was never closed."""


def to_sgf(
    game: Game,
    *,
    black: str = "",
    white: str = "",
    result: str = "",
    comment: str = "",
    comments: Mapping[int, str] = MappingProxyType({}),
) -> bytes:
    """Write FF[4] in UTF-8. `comment` is on the game, and `comments[i]` on `game.moves[i]`."""
    values = _point_values(game.size)
    parts = [
        b"(;FF[4]GM[1]CA[UTF-8]AP[alphago:%s]" % __version__.encode(),
        b"SZ[%d]KM[%.10g]RU[%s]" % (game.size, game.komi, game.rules.in_sgf.encode()),
        b"HA[%d]" % game.handicap if game.handicap else b"",
        _text(b"PB", black) + _text(b"PW", white) + _text(b"RE", result) + _text(b"C", comment),
    ]
    for name, side in (b"AB", Colour.BLACK), (b"AW", Colour.WHITE):
        if stones := b"".join(values[point] for colour, point in game.setup if colour == side):
            parts.append(name + stones)
    if not game.moves and (game.setup or game.to_play is Colour.WHITE):
        parts.append(_text(b"PL", game.to_play.letter))
    for index, (colour, point) in enumerate(game.moves):
        if index % _MOVES_A_LINE == 0:
            parts.append(b"\n")
        parts.append((b";B" if colour > 0 else b";W") + values[point])
        if index in comments:
            parts.append(_text(b"C", comments[index]))
    if game.moves and game.to_play is game.moves[-1].colour:
        parts.append(b";" + _text(b"PL", game.to_play.letter))
    return b"".join([*parts, b")\n"])


@cache
def _point_values(size: int) -> list[bytes]:
    """By point, with pass last."""
    letters = range(ord("a"), ord("a") + size)
    return [*(b"[%c%c]" % (column, row) for row in letters for column in letters), b"[]"]


def _text(name: bytes, text: str) -> bytes:
    escaped = sgf_grammar.escape_text(text.encode(errors="replace"))
    escaped = _LIKE_A_MOVE.sub(rb"\\[", escaped)
    return b"%s[%s]" % (name, escaped) if text else b""
