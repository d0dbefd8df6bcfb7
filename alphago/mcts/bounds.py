"""The steps of forward-search sparse sampling, which keeps bounds on a value instead of a mean."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

from alphago.mcts.state import Returns, draw_outcome, is_chance
from alphago.mcts.tree import CHANCE, Node, add_returns, every_action


@dataclass
class Bounds:
    """On `player`'s result, if each chance node had only `width` outcomes and the game ended after
    `depth` choices. The search goes where the bounds are in doubt, so it skips most of that tree.
    """

    player: int
    width: int
    depth: int
    widest: tuple[float, float]
    known: dict[Node, tuple[float, float]] = field(default_factory=dict)

    def of(self, node: Node) -> tuple[float, float]:
        return self.known.get(node, self.widest)

    def expansion(self, node: Node, state: Any, random: Random) -> list[Node]:
        if is_chance(state) and not node.children:
            node.children = [Node(draw_outcome(state, random)) for _ in range(self.width)]
        return node.children or every_action(node, state, random)

    def selection(self, node: Node, children: list[Node], random: Random) -> Node:
        """Each side's most hopeful action, and the outcome that is most in doubt."""
        if children[0].player == CHANCE:
            return max(children, key=lambda child: self.of(child)[1] - self.of(child)[0])
        if children[0].player == self.player:
            return max(children, key=lambda child: self.of(child)[1])
        return min(children, key=lambda child: self.of(child)[0])

    def backup(self, path: list[Node], returns: Returns) -> None:
        add_returns(path, returns)
        if path[-1].proven or sum(node.player != CHANCE for node in path) > self.depth:
            self.known.setdefault(path[-1], (returns[self.player], returns[self.player]))
        for node in reversed(path[:-1]):
            if (known := self.of(node))[0] < known[1]:
                mover, (lows, highs) = (
                    node.children[0].player,
                    zip(*map(self.of, node.children), strict=True),
                )
                merge: Any = {self.player: max, CHANCE: lambda x: sum(x) / len(x)}.get(mover, min)
                self.known[node] = merge(lows), merge(highs)
