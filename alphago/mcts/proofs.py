"""The steps of MCTS-Solver: a result that is certain is not averaged with those that are not."""

from dataclasses import dataclass
from random import Random
from typing import Any

from alphago.mcts.state import Returns
from alphago.mcts.tree import CHANCE, Node, add_returns, every_action


@dataclass(frozen=True)
class Proofs:
    win: float
    """The most that a player can get. Its negative is the least."""

    def verdict(self, node: Node) -> int:
        """1 for a certain win, -1 for a certain loss, and otherwise 0."""
        if not node.proven or node.player == CHANCE:
            return 0
        return (node.proven[node.player] >= self.win) - (node.proven[node.player] <= -self.win)

    def expansion(self, node: Node, state: Any, random: Random) -> list[Node]:
        verdicts = [(self.verdict(child), child) for child in every_action(node, state, random)]
        best = max(verdict for verdict, _ in verdicts)
        return [child for verdict, child in verdicts if verdict == best]

    def backup(self, path: list[Node], returns: Returns) -> None:
        add_returns(path, returns)
        for node, child in zip(path[-2::-1], path[::-1], strict=False):
            if not child.proven or child.player == CHANCE:
                return
            if self.verdict(child) > 0:
                node.proven = child.proven
            elif all(each.proven for each in node.children):
                node.proven = max(node.children, key=lambda each: each.proven[each.player]).proven

    def merit(self, node: Node) -> tuple[int, int, float]:
        return self.verdict(node), node.n, node.q
