"""The controller: in each frame it searches what it can see, and presses the best plan's keys."""

from collections.abc import Callable, Iterator
from copy import copy
from random import Random
from typing import NamedTuple

from alphago.mcts.platform.levels import make_level
from alphago.mcts.platform.world import ACTIONS, FRAMES, World
from alphago.mcts.search import Result
from alphago.mcts.variants import best_rollout

SECONDS = 0.04
HELD = 3
"""The frames for which a plan keeps each action."""
HORIZON = 7
"""The actions in a plan. At full speed they reach the edge of the window."""
WEIGHTS = {"distance": 0.1, "coins": 0.03, "kills": 0.05, "damage": -1.0, "time_left": 0.01}
ROLLOUT_KEYS = ["right"] * 5 + ["right+jump"] * 3 + ["wait", "left"]

Trail = tuple[tuple[float, float], ...]


class Plan:
    """The next few actions, as a game for one. Each finished plan is added to `trails`."""

    def __init__(self, world: World) -> None:
        self.world, self.start = world, copy(world)
        self.trail: Trail = ((world.x, world.y),)
        self.trails: list[Trail] = []

    def current_player(self) -> int:
        return 0

    def legal_actions(self) -> list[str]:
        return [*ACTIONS]

    def clone(self) -> "Plan":
        twin = copy(self)
        twin.world = copy(self.world)
        return twin

    def apply_action(self, action: str) -> None:
        for _ in range(HELD):
            if not self.world.is_over:
                self.world.step(action)
                self.trail += ((self.world.x, self.world.y),)
        if self.is_terminal():
            self.trails.append(self.trail)

    def child(self, action: str) -> "Plan":
        (after := self.clone()).apply_action(action)
        return after

    def is_terminal(self) -> bool:
        return self.world.is_over or len(self.trail) > HELD * HORIZON

    def returns(self) -> list[float]:
        """A fall is damage too, and so is half of a leap whose landing is not in sight."""
        now, then = self.world, self.start
        has_floor = any((int(now.x), y) in now.level.solid for y in range(int(now.y) + 1))
        figures = {
            "distance": now.x - then.x,
            "coins": now.collected - then.collected + 5 * (now.is_powered > then.is_powered),
            "kills": now.kills - then.kills,
            "damage": now.damage - then.damage + 2 * now.is_dead + 0.5 * (not has_floor),
            "time_left": (FRAMES - now.frame) * now.has_won,
        }
        return [sum(WEIGHTS[name] * figure for name, figure in figures.items())]


def mostly_forwards(plan: Plan, random: Random) -> str:
    return random.choice(ROLLOUT_KEYS)


def decide(plan: Plan, seed: int, seconds: float = SECONDS, simulations: int = 10**9) -> Result:
    """It backs up the best of three rollouts, and takes the action with the best plan behind it."""
    return best_rollout(
        plan,
        simulations,
        seed,
        policy=mostly_forwards,
        c=0.3,
        seconds=0.97 * seconds,
        merit=lambda node: node.best,
    )


class Frame(NamedTuple):
    world: World
    trails: list[Trail]
    """The paths that were searched from it."""


def run_level(seed: int, controller: Callable[[Plan, int], str]) -> Iterator[Frame]:
    """Each frame, down to the last, in which the level is won or lost."""
    world = World(make_level(seed))
    while not world.is_over:
        plan = Plan(world.seen())
        action = controller(plan, seed * FRAMES + world.frame)
        yield Frame(copy(world), plan.trails)
        world.step(action)
    yield Frame(world, [])
