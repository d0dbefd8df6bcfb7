"""Playing games between algorithms that are named in text, and comparing them."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import isfinite
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple

from alphago import mcts
from alphago.errors import AlphaGoError, suggestion
from alphago.mcts.state import Action, Returns, State, draw_outcome, is_chance

ALGORITHMS = {
    name: getattr(mcts, name) for name in mcts.__all__ if name.islower() and name != "search"
}
LEAST = {"simulations": 1, "depth": 1, "n": 1, "rollouts": 1, "width": 1, "low": -1e9, "high": -1e9}

Chooser = Callable[[Any, int], Action]
"""From a state and a seed to an action."""


@dataclass(frozen=True)
class Contestant:
    """`NAME[,KEY=NUMBER]...`: an algorithm with its arguments, or `random`."""

    name: str
    keys: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, spec: str) -> "Contestant":
        name, *pairs = (part.strip() for part in spec.split(","))
        if name not in (names := [*ALGORITHMS, "random"]):
            raise AlphaGoError(f"{name!r} is not an algorithm. {suggestion(name, names)}")
        defaults, keys = cls(name).defaults(), {}
        for key, _, text in (pair.partition("=") for pair in pairs):
            if key not in defaults:
                raise AlphaGoError(f"{spec}: unknown key {key}. {suggestion(key, defaults)}")
            try:
                keys[key] = type(defaults[key])(text)
            except ValueError:
                keys[key] = float("nan")
            if not (isfinite(keys[key]) and keys[key] >= LEAST.get(key, 0)):
                raise AlphaGoError(f"{spec}: {key} cannot be {text!r}")
        return cls(name, keys)

    def defaults(self) -> dict[str, float]:
        """Of the arguments that are numbers. One that builds on `uct` takes its `c` too."""
        if self.name == "random":
            return {}
        function = ALGORITHMS[self.name]
        given = {p.name: p.default for p in inspect.signature(function).parameters.values()}
        given |= {"seconds": 0.0} if "steps" in given else {}
        given |= {"c": 1.4, "solve": 1} if "uct" in [self.name, *function.__code__.co_names] else {}
        return {k: x for k, x in given.items() if isinstance(x, int | float) and k != "seed"}

    @property
    def samples(self) -> bool:
        return "simulations" in self.defaults()

    def think(self, state: Any, seed: int, **steps: Any) -> Any:
        """Where cards are hidden, any search but `ismcts` is given one guess at them."""
        if self.name != "ismcts" and _hides(state):
            state = state.resample_from_infostate(state.current_player(), Random(~seed).random)
        endless = {"simulations": 10**9} if "seconds" in self.keys else {}
        own = {"seed": seed} | endless if self.samples else {}
        return ALGORITHMS[self.name](state, **own | self.keys | steps)

    def __call__(self, state: Any, seed: int) -> Action:
        actions = state.legal_actions()
        if self.name == "random" or len(actions) == 1:
            return Random(seed).choice(actions)
        return self.think(state, seed).action


def _hides(state: Any) -> bool:
    """Every state of OpenSpiel's has the method, but few games implement it."""
    try:
        state.resample_from_infostate(state.current_player(), Random(0).random)
    except (AttributeError, RuntimeError):
        return False
    return True


class Turn(NamedTuple):
    player: int
    """-1 is chance."""
    action: Action
    state: State
    """After it."""


def play(state: State, seats: Sequence[Chooser], seed: int) -> Iterator[Turn]:
    dice, random = Random(seed), Random(f"players {seed}")
    while not state.is_terminal():
        player = -1 if is_chance(state) else state.current_player()
        action = (
            draw_outcome(state, dice)
            if player < 0
            else seats[player](state, random.getrandbits(32))
        )
        yield Turn(player, action, state := state.child(action))


def players_in(state: Any) -> int:
    """It may take a game to find out, since returns are promised only at the end."""
    random = Random(0)
    return len(mcts.Playout()(state.clone() if hasattr(state, "clone") else state, random))


def contest(
    make: Callable[[int], State], contestants: Sequence[Chooser], games: int, seed: int
) -> Iterator[list[Returns]]:
    """For each game, each contestant's returns in it.

    The last contestant fills any seats that are left, and seats go round with the same deal and
    dice. In a game for one, each plays every deal.
    """
    players = players_in(make(seed))
    if len(contestants) > players > 1:
        raise AlphaGoError(f"this game has seats for {players}, and not for {len(contestants)}")

    def returns(deal: int, seats: Sequence[int]) -> Returns:
        state = make(deal)
        for turn in play(state, [contestants[i] for i in seats], deal):
            state = turn.state
        return state.returns()

    for game in range(games):
        if players == 1:
            yield [returns(seed + game, [i]) for i in range(len(contestants))]
            continue
        seats = [min((i - game) % players, len(contestants) - 1) for i in range(players)]
        result = [*zip(seats, returns(seed + game // players, seats), strict=True)]
        yield [[x for seat, x in result if seat == i] for i in range(len(contestants))]


def with_interval(results: Sequence[float]) -> dict[str, float | None]:
    """The mean, and the half width of its 95% interval."""
    margin = 1.96 * stdev(results) / len(results) ** 0.5 if len(results) > 1 else None
    return {"mean": fmean(results), "margin": margin}
