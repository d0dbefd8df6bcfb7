"""Game-tree search for any game, in plain Python. docs/mcts.md leads through it.

Read `exact.py`, then `search.py`, then `variants.py`. The names in `__all__` are public.
"""

from alphago.mcts.exact import Solution, alphabeta, expectimax, minimax
from alphago.mcts.search import Result, search
from alphago.mcts.selection import PUCT, UCB1, EpsilonGreedy
from alphago.mcts.simulation import Playout
from alphago.mcts.state import State
from alphago.mcts.tree import Node
from alphago.mcts.variants import (
    best_of_n,
    best_rollout,
    epsilon_greedy,
    ismcts,
    max_n,
    multi_agent,
    paranoid,
    puct,
    single_player,
    sparse_sampling,
    uct,
)

__all__ = [
    "PUCT",
    "UCB1",
    "EpsilonGreedy",
    "Node",
    "Playout",
    "Result",
    "Solution",
    "State",
    "alphabeta",
    "best_of_n",
    "best_rollout",
    "epsilon_greedy",
    "expectimax",
    "ismcts",
    "max_n",
    "minimax",
    "multi_agent",
    "paranoid",
    "puct",
    "search",
    "single_player",
    "sparse_sampling",
    "uct",
]
