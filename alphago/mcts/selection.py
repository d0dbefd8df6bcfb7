"""Selection: which child to descend to. Q exploits what is known, and u explores what is not."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, log, sqrt
from random import Random

from alphago.mcts.tree import Node

Selection = Callable[[Node, list[Node], Random], Node]


@dataclass(frozen=True)
class EpsilonGreedy:
    """Each child once. Then the best so far, or with the chance ε any."""

    epsilon: float = 0.2

    def __call__(self, node: Node, children: list[Node], random: Random) -> Node:
        if random.random() < self.epsilon:
            return random.choice(children)
        return max(children, key=lambda child: child.q if child.n else inf)


@dataclass(frozen=True)
class UCB1:
    """The largest Q + u, where u = c √(ln ΣN / N). `c` is in the units of the returns."""

    c: float = 1.4

    def u(self, child: Node, visits: int) -> float:
        return self.c * sqrt(log(visits) / child.n) if child.n else inf

    def __call__(self, node: Node, children: list[Node], random: Random) -> Node:
        visits = sum(child.n for child in children)
        return max(children, key=lambda child: child.q + self.u(child, visits))


@dataclass(frozen=True)
class SinglePlayer(UCB1):
    """No opponent can spoil a branch's best line, so its maximum and its spread count too."""

    maximum: float = 0.5
    spread: float = 0.5

    def u(self, child: Node, visits: int) -> float:
        if not child.n:
            return inf
        deviation = sqrt(max(child.squares / child.n - child.q**2, 0))
        hope = self.maximum * (child.best - child.q) + self.spread * deviation
        return super().u(child, visits) + hope


@dataclass(frozen=True)
class PUCT:
    """AlphaGo's: u = c P √N(parent) / (1 + N). An unvisited child's Q is near its parent's."""

    c: float = 1.5
    fpu: float = 0.4

    def u(self, child: Node, visits: int) -> float:
        return self.c * child.prior * sqrt(1 + visits) / (1 + child.n)

    def __call__(self, node: Node, children: list[Node], random: Random) -> Node:
        q = (node.first[children[0].player] + sum(child.w for child in children)) / node.n
        unvisited = q - self.fpu * sqrt(sum(child.prior for child in children if child.n))
        return max(children, key=lambda c: (c.q if c.n else unvisited) + self.u(c, node.n - 1))
