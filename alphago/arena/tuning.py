"""Fits a player's keys by match. CMA-ES proposes values, and each plays one fixed opponent.

A few games rank two candidates hardly better than chance, so the answer is the optimiser's mean,
which many rounds have moved, and never the candidate that happened to score best. Its learning
rate adapts to the noise (Nomura, Akimoto and Ono, 2023), or its steps would shrink too soon.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray

from alphago.arena.entrants import Entrant
from alphago.arena.standings import Standings
from alphago.arena.tournament import run_tournament
from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.players.load import options_of
from alphago.players.spec import Spec, parse_spec

CANDIDATES = 12
GAMES_EACH = 4
ROUND = CANDIDATES * GAMES_EACH
CHECKING_SHARE = 0.2
"""Of the games, for the answer's own match. Those that chose it would flatter it."""
FIRST_SPREAD = 0.25
OPPONENT, TUNED = "opponent", "tuned"

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_RANGE = re.compile(rf"([A-Za-z_][\w.-]*)=({_NUMBER}):({_NUMBER})")


@dataclass(frozen=True)
class Range:
    """The values that a key may take."""

    key: str
    low: float
    high: float
    is_whole: bool = False

    @classmethod
    def parse(cls, text: str, player: Spec) -> "Range":
        """Read KEY=LOW:HIGH. Raises AlphaGoError unless the player takes both ends."""
        found = _RANGE.fullmatch(text.replace(" ", ""))
        if not found or not -math.inf < float(found[2]) < float(found[3]) < math.inf:
            raise AlphaGoError(f"--key takes KEY=LOW:HIGH, as in c_puct=0.3:3, not {text!r}")
        key, low, high = found.groups()
        ends = [options_of(replace(player, keys=player.keys | {key: x})) for x in (low, high)]
        value = getattr(ends[0], key, 0.0)
        if isinstance(value, bool):
            raise AlphaGoError(f"{key} is not a number. Compare its two values in a tournament")
        return cls(key, float(low), float(high), isinstance(value, int))

    def at(self, place: float) -> str:
        """The value at a place from 0 to 1. A range that spans a factor of ten is in ratios."""
        if 0 < 10 * self.low <= self.high:
            value = self.low * (self.high / self.low) ** place
        else:
            value = self.low + (self.high - self.low) * place
        if self.is_whole:
            return str(round(value))
        return f"{min(max(float(f'{value:.3g}'), self.low), self.high):.15g}"


@dataclass(frozen=True)
class Tuned:
    spec: Spec
    keys: dict[str, str]
    match: Standings
    """Against the opponent, on openings of its own."""


def fit_keys(
    ranges: Sequence[Range],
    rounds: int,
    scores: Callable[[int, list[dict[str, str]]], list[float]],
    seed: int,
) -> dict[str, str]:
    """The keys that score best. `scores` is given a round's number and its candidates."""

    def keys_at(places: NDArray[np.float64]) -> dict[str, str]:
        return {each.key: each.at(place) for each, place in zip(ranges, places, strict=True)}

    middle, bounds = np.full(len(ranges), 0.5), np.tile([0.0, 1.0], (len(ranges), 1))
    optimiser = CMA(
        middle, FIRST_SPREAD, bounds, seed=seed, population_size=CANDIDATES, lr_adapt=True
    )
    means = [middle]
    for number in range(1, rounds + 1):
        asked = [optimiser.ask() for _ in range(CANDIDATES)]
        scored = scores(number, [keys_at(places) for places in asked])
        optimiser.tell([(places, -score) for places, score in zip(asked, scored, strict=True)])
        means.append(optimiser.mean.copy())
        answer = keys_at(np.mean(means[(len(means) + 1) // 2 :], 0))
        say(f"Round {number} of {rounds}: " + ",".join(f"{k}={v}" for k, v in answer.items()))
    return answer


def tune(
    player: str,
    keys: Sequence[str],
    *,
    against: str | None,
    size: int,
    komi: float,
    games: int,
    out: Path,
    seed: int = 0,
    workers: int | None = None,
    ray: str | None = None,
) -> Tuned:
    """Each round is a tournament under `out`. The optimiser is seeded, so that a second run asks
    for the same games, and finds them played.
    """
    spec = parse_spec(player)
    if spec.kind == "gtp":
        raise AlphaGoError("another program has no keys to tune, but it can be --against")
    ranges = [Range.parse(text, spec) for text in keys]
    if not ranges or len({each.key for each in ranges}) < len(ranges):
        raise AlphaGoError("name each key to tune once, as in --key c_puct=0.3:3 --key fpu=0:0.6")
    if (rounds := int(games * (1 - CHECKING_SHARE)) // ROUND) < 1:
        raise AlphaGoError(f"tuning takes at least {math.ceil(ROUND / (1 - CHECKING_SHARE))} games")
    opponent = Entrant(replace(parse_spec(against or player), name=OPPONENT))

    def named(name: str, keys: dict[str, str]) -> Spec:
        return replace(spec, name=name, keys=spec.keys | keys)

    def play(folder: str, number: int, specs: Sequence[Spec], each: int) -> Standings:
        return run_tournament(
            [opponent, *map(Entrant, specs)],
            size=size,
            komi=komi,
            games=each,
            out=out / folder,
            seed=seed << 20 | number,
            gauntlet=True,
            workers=workers,
            ray=ray,
        )

    def scores(number: int, candidates: list[dict[str, str]]) -> list[float]:
        specs = [named(f"candidate {i}", keys) for i, keys in enumerate(candidates, 1)]
        standings = play(f"{number:04}", number, specs, GAMES_EACH)
        return [standings[each.name].share for each in specs]

    fitted = fit_keys(ranges, rounds, scores, seed)
    best = named(TUNED, fitted)
    return Tuned(best, fitted, play(f"after-{rounds:04}", 0, [best], games - rounds * ROUND))
