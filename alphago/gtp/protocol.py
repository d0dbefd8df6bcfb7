"""The wording of GTP version 2: requests, their arguments, and replies."""

import math
import re
from typing import NamedTuple

from alphago.errors import AlphaGoError
from alphago.go.vertex import Colour

SYNTAX_ERROR = "syntax error"

_DISCARDED = re.compile(r"#.*|[\x00-\x08\x0a-\x1f\x7f\ufeff]", re.DOTALL)
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


class Request(NamedTuple):
    """A command as the client sent it. The `id` is empty where it sent none."""

    id: str
    name: str
    arguments: list[str]


def parse_request(line: str) -> Request | None:
    """Read any line. One that is blank or only a comment is no request."""
    words = _DISCARDED.sub("", line).split()
    if not words:
        return None
    number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
    return Request(number, words[0] if words else "", words[1:])


def format_reply(number: str, text: str, *, failed: bool = False) -> str:
    """A whole reply. Empty lines in the text are dropped, since one would end the reply."""
    first, *rest = text.splitlines() or [""]
    lines = [f"{'?' if failed else '='}{number} {first}", *filter(str.strip, rest)]
    return "\n".join(lines) + "\n\n"


def colour_of(word: str) -> Colour:
    """Read a colour, or raise a syntax error."""
    try:
        return Colour.parse(word)
    except AlphaGoError:
        raise AlphaGoError(SYNTAX_ERROR) from None


def integer(word: str, least: float = -math.inf) -> int:
    """Read a whole number that is at least `least`, or raise a syntax error."""
    if not _INTEGER.fullmatch(word) or int(word) < least:
        raise AlphaGoError(SYNTAX_ERROR)
    return int(word)


def number(word: str, least: float = -math.inf) -> float:
    """Read a finite number that is at least `least`, or raise a syntax error."""
    if not _NUMBER.fullmatch(word) or not least <= float(word) or math.isinf(float(word)):
        raise AlphaGoError(SYNTAX_ERROR)
    return float(word)
