"""Monte Carlo tree search: four steps, again and again. Each of them can be replaced."""

import time
from collections.abc import Callable
from itertools import count
from math import inf
from random import Random
from typing import Any, NamedTuple

from alphago.mcts.selection import UCB1, Selection
from alphago.mcts.simulation import Playout, Simulation
from alphago.mcts.state import Action, Returns, State, advance, own_copy, require_a_choice
from alphago.mcts.tree import Backup, Expansion, Node, add_returns, every_action


class Result(NamedTuple):
    action: Action
    root: Node
    simulations: int

    @property
    def visits(self) -> dict[Action, int]:
        return {child.action: child.n for child in self.root.children}


def search(
    state: State,
    simulations: int = 1000,
    seed: int = 0,
    *,
    seconds: float = inf,
    selection: Selection | None = None,
    expansion: Expansion = every_action,
    simulation: Simulation | None = None,
    backup: Backup = add_returns,
    start: Callable[[Any, Random], Any] = lambda state, _: own_copy(state),
    merit: Callable[[Node], Any] = lambda child: (child.n, child.q),
    watch: Callable[[list[Node], Returns, Selection], None] = lambda *_: None,
) -> Result:
    """Search until the `simulations` or the `seconds` run out, and take the action of most `merit`.

    By default it selects by UCB1 and simulates at random. Each descent begins at `start(state)`,
    and `watch` sees its path before the backup.
    """
    require_a_choice(state)
    select, simulate = selection or UCB1(), simulation or Playout()
    random, root, deadline = Random(seed), Node(), time.monotonic() + seconds
    for done in count(1):
        node, path, here = root, [root], start(state, random)
        while node.n and not here.is_terminal():
            children = expansion(node, here, random)
            node = select(node, children, random) if len(children) > 1 else children[0]
            path.append(node)
            here = advance(here, node.action)
        if is_terminal := here.is_terminal():
            node.proven = here.returns()
        returns = node.proven if is_terminal else simulate(here, random)
        watch(path, returns, select)
        backup(path, returns)
        if root.children and (done >= simulations or time.monotonic() > deadline):
            break
    return Result(max(root.children, key=merit).action, root, done)
