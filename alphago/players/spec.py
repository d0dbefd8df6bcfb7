"""The text that names a player: `[NAME=]KIND[:SOURCE][,KEY=VALUE]...`."""

import re
from dataclasses import dataclass, field

from alphago.errors import AlphaGoError, suggestion
from alphago.imports import NAMED

KINDS = ("search", "policy", "value", "rollout", "uct", "alphabeta", "random", "python", "gtp")
SOURCELESS = ("uct", "alphabeta", "random")
FORM = "[NAME=]KIND[:SOURCE][,KEY=VALUE]..."

_KIND = re.compile(rf"(?:^|=) *({'|'.join(KINDS)}) *(?=[:,]|\Z)")
_KEY = re.compile(r" *([A-Za-z_][\w.-]*) *=(.*)")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Spec:
    """A player's description. The keys are text, which the kind has yet to check."""

    name: str
    kind: str
    source: str | None = None
    keys: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        """The spec without its name, with the keys in a fixed order."""
        source = "" if self.source is None else f":{self.source}"
        return self.kind + source + "".join(f",{k}={v}" for k, v in sorted(self.keys.items()))


def parse_spec(text: str) -> Spec:
    """Read a spec. Raises AlphaGoError, and looks at no file.

    NAME ends at the first `=` that a kind follows, and defaults to the whole text. The keys are
    the last comma-separated pieces that look like KEY=VALUE, so SOURCE may hold commas too.
    All that follows `gtp:` is a command line.
    """
    text = text.strip()
    if _UNPRINTABLE.search(text):
        raise AlphaGoError(f"the player {text!r} holds a character that cannot be printed")
    if not (found := _KIND.search(text)):
        raise _no_kind(text)
    kind, rest = found[1], text[found.end() :]
    name = text[: found.start()].strip() if "=" in found[0] else text
    if not name:
        raise AlphaGoError(f"{text}: the name before = is empty")

    if kind == "gtp":
        if not rest.startswith(":") or not rest[1:].strip():
            raise AlphaGoError(f"{text}: gtp needs a command, as in 'gtp:gnugo --mode gtp'")
        return Spec(name, kind, rest[1:].strip())

    if kind == "python" and not NAMED.fullmatch(rest.partition(",")[0][1:].strip()):
        raise AlphaGoError(f"{text}: python needs a class, as in python:mypackage.module:MyPlayer")

    pieces, keys = rest.split(","), {}
    while (
        len(pieces) > 1
        and (pair := _KEY.fullmatch(pieces[-1]))
        and (kind == "python" or not _is_path(pair[2]))
    ):
        if pair[1] in keys:
            raise AlphaGoError(f"{text}: {pair[1]} is given twice")
        keys[pair[1]] = pair[2].strip()
        pieces.pop()
    if not rest.startswith(":"):
        if len(pieces) > 1:
            raise AlphaGoError(f"{text}: {pieces[-1]!r} is not KEY=VALUE. A player is {FORM}")
        return Spec(name, kind, None, keys)
    if kind in SOURCELESS:
        raise AlphaGoError(f"{text}: {kind} takes no source. Keys follow a comma: {kind},KEY=VALUE")
    if not (source := ",".join(pieces)[1:].strip()):
        raise AlphaGoError(f"{text}: a run, a stage's folder or a weights file must follow the :")
    return Spec(name, kind, source, keys)


def _is_path(value: str) -> bool:
    """Whether a would-be value is really the end of a path such as `lr=1,decay=2/policy`."""
    return "/" in value and "://" not in value


def _no_kind(text: str) -> AlphaGoError:
    word = re.split("[:,]", text)[0].rpartition("=")[2].strip()
    if not word:
        return AlphaGoError(f"the player {text!r} names no kind. A player is {FORM}")
    advice = f"Did you mean search:{word}?" if "/" in word else suggestion(word, KINDS)
    return AlphaGoError(f"{word!r} is not a kind of player. {advice}")
