"""Simulation: what a new leaf is worth. A policy picks one action, and a playout follows one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Any

from alphago.mcts.state import (
    Action,
    Returns,
    Value,
    advance,
    draw_outcome,
    estimate,
    is_chance,
    own_copy,
)

Policy = Callable[[Any, Random], Action]
Simulation = Callable[[Any, Random], Returns]
"""It may change the state that it is given."""


def at_random(state: Any, random: Random) -> Action:
    actions = state.legal_actions()
    return actions[int(random.random() * len(actions))]


def greedy_among(n: int, value: Value = estimate) -> Policy:
    """The best of n random actions, by the value of the state that each leads to."""

    def policy(state: Any, random: Random) -> Action:
        actions, player = state.legal_actions(), state.current_player()
        tried = random.sample(actions, min(n, len(actions)))
        return max(tried, key=lambda action: value(state.child(action))[player])

    return policy


@dataclass(frozen=True)
class Playout:
    """Follows a policy to the end of the game, or to a depth where the game's estimate stands."""

    policy: Policy = at_random
    depth: float = inf

    def __call__(self, state: Any, random: Random) -> Returns:
        steps = 0
        while steps < self.depth and not state.is_terminal():
            choose = draw_outcome if is_chance(state) else self.policy
            state, steps = advance(state, choose(state, random)), steps + 1
        return estimate(state)


def best_of(count: int, player: int, simulation: Simulation) -> Simulation:
    """The result that is best for `player`, of several."""
    return lambda state, random: max(
        (simulation(own_copy(state), random) for _ in range(count)), key=lambda r: r[player]
    )


def mean_of(simulations: Sequence[Simulation]) -> Simulation:
    """Each has its own blind spots, which their mean has less of."""

    def simulation(state: Any, random: Random) -> Returns:
        results = [each(own_copy(state), random) for each in simulations]
        return [sum(column) / len(results) for column in zip(*results, strict=True)]

    return simulation
