"""The options and the lines of `lz-analyze` and `kata-analyze`."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from alphago.errors import AlphaGoError
from alphago.go.game import Game
from alphago.go.vertex import Colour, to_point
from alphago.gtp.katago import at_least, judgement
from alphago.gtp.protocol import SYNTAX_ERROR, colour_of, integer
from alphago.search.analysis import Analysis, Avoid, Candidate

_SWITCHES = {
    *("rootInfo", "ownership", "ownershipStdev", "movesOwnership", "movesOwnershipStdev"),
    *("pvVisits", "pvEdgeVisits", "noResultValue"),
}


@dataclass
class Asked:
    colour: Colour
    interval: float = 1.0
    fewest: int = 0
    most: float = math.inf
    avoided: list[Avoid] = field(default_factory=list)
    switches: set[str] = field(default_factory=set)

    def candidates(self, analysis: Analysis) -> list[Candidate]:
        return [c for i, c in enumerate(at_least(self.fewest, analysis)) if i < self.most]


def read_options(game: Game, words: tuple[str, ...]) -> Asked:
    """Read `[COLOUR] [CENTISECONDS] [KEY VALUE...]...`."""
    asked, rest = Asked(game.to_play), list(words)
    allowed: dict[tuple[Colour, int], set[int]] = {}
    while rest:
        match rest:
            case ["minmoves", count, *rest]:
                asked.fewest = integer(count, 0)
            case ["maxmoves", count, *rest]:
                asked.most = integer(count, 0)
            case ["avoid", side, vertices, depth, *rest]:
                points = frozenset(_points(vertices, game))
                asked.avoided.append(Avoid(colour_of(side), points, min(integer(depth, 1), 10_000)))
            case ["allow", side, vertices, depth, *rest]:
                key = colour_of(side), min(integer(depth, 1), 10_000)
                allowed.setdefault(key, set()).update(_points(vertices, game))
            case [name, "true" | "false" as value, *rest] if name in _SWITCHES:
                asked.switches |= {name} if value == "true" else set()
            case ["interval", word, *rest]:
                asked.interval = max(integer(word, 0), 1) / 100
            case [word, *rest] if word.isalpha():
                asked.colour = colour_of(word)
            case [word, *rest]:
                asked.interval = max(integer(word, 0), 1) / 100
    for (colour, until), chosen in allowed.items():
        asked.avoided.append(Avoid.all_but(colour, chosen, until, game.size))
    return asked


def _points(vertices: str, game: Game) -> list[int]:
    named = (each for each in vertices.split(",") if each and each.lower() != "resign")
    try:
        return [to_point(vertex, game.size) for vertex in named]
    except AlphaGoError:
        raise AlphaGoError(SYNTAX_ERROR) from None


def leela_line(asked: Asked, analysis: Analysis) -> str:
    """With rates from 0 to 10,000."""

    def rate(share: float) -> int:
        return round(10_000 * min(max(share, 0.0), 1.0))

    return " ".join(
        f"info move {each.move} visits {each.visits} winrate {rate(each.win_rate)} "
        f"prior {rate(each.prior)} lcb {rate(each.lcb)} order {order} pv {' '.join(each.line)}"
        for order, each in enumerate(asked.candidates(analysis))
    )


def katago_line(asked: Asked, ownership: NDArray[np.float32], analysis: Analysis) -> str:
    """With rates from 0 to 1, which always have a point. `ownership` is Black's."""

    def pairs(of: Analysis | Candidate) -> str:
        figures = judgement(of, ownership).items()
        return " ".join(f"{key} {x}" if key == "visits" else f"{key} {x:.6f}" for key, x in figures)

    parts = [
        f"info move {c.move} {pairs(c)} prior {c.prior:.6f} order {order} pv {' '.join(c.line)}"
        for order, c in enumerate(asked.candidates(analysis))
    ]
    if parts and "rootInfo" in asked.switches:
        parts.append(f"rootInfo {pairs(analysis)}")
    if parts and "ownership" in asked.switches:
        parts += ["ownership", *(f"{asked.colour * x:.4f}" for x in ownership.ravel().tolist())]
    return " ".join(parts)
