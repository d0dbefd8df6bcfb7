"""Search trees that need no trained weights."""

from alphago.core import SearchSettings, Tree
from alphago.networks.patterns import uniform_rollout


def small_tree(position, seed=0, **constants):
    return Tree(position, SearchSettings(**constants), None, uniform_rollout(), seed)
