"""Search trees that need no trained weights."""

from alphago.networks.patterns import uniform_rollout
from alphago.search.searcher import SearchOptions, new_tree

PLAIN = {
    "mix": 0.5,
    "n_vl": 3,
    "fpu": 0.2,
    "replies": 0,
    "lcb": 0,
    "score_utility": 0,
    "ladders": False,
}


def small_tree(position, seed=0, **constants):
    options = SearchOptions.model_construct(**PLAIN | constants)
    return new_tree(position, options, None, uniform_rollout(), seed)
