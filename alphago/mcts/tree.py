"""The tree, and the two steps that write to it: expansion and backup."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from random import Random
from typing import Any

from alphago.mcts.state import Action, Returns, draw_outcome, is_chance

CHANCE = -1


@dataclass(slots=True, eq=False)
class Node:
    """An action, and its results for the `player` who takes it."""

    action: Action = None
    player: int = CHANCE
    prior: float = 1.0
    n: int = 0
    w: float = 0.0
    squares: float = 0.0
    best: float = -inf
    first: Returns = ()
    """What its first simulation gave each player."""
    proven: Returns = ()
    """The returns, where the game ends here or a backup has found them to be certain."""
    children: list["Node"] = field(default_factory=list)

    @property
    def q(self) -> float:
        return self.w / self.n if self.n else 0.0


Expansion = Callable[[Node, Any, Random], list[Node]]
"""Gives the children to select among, and makes them where they are missing."""
Backup = Callable[[list[Node], Returns], None]


def every_action(node: Node, state: Any, random: Random) -> list[Node]:
    """A child for each action, in a random order. At a chance node, only the outcome drawn."""
    if is_chance(state):
        outcome = draw_outcome(state, random)
        if not (known := [child for child in node.children if child.action == outcome]):
            node.children += (known := [Node(outcome)])
        return known
    if not node.children:
        player = state.current_player()
        node.children = [Node(action, player) for action in state.legal_actions()]
        random.shuffle(node.children)
    return node.children


def add_returns(path: list[Node], returns: Returns) -> None:
    """Each node gets its own player's result, so any number of them can play."""
    path[-1].first = path[-1].first or returns
    for node in path:
        result = 0.0 if node.player == CHANCE else returns[node.player]
        node.n += 1
        node.w += result
        node.squares += result * result
        node.best = max(node.best, result)
