"""UCT with uniform playouts and no learning: the state of the art of 2006, or with RAVE of 2008."""

from pydantic import Field

from alphago.core import Tree, Ucb1
from alphago.go.game import Game, position_of
from alphago.networks.patterns import uniform_rollout
from alphago.players.player import Player
from alphago.players.tree_player import TreeOptions, TreePlayer
from alphago.search.searcher import SearchOptions, new_tree

UCB_CONSTANT = 0.7
RAVE_EQUIVALENCE = 500
"""The visits at which a move's own results weigh as much as those when it was played later."""
WITHOUT_NETWORKS = SearchOptions(
    priors="tree", mix=1, n_thr=3, n_vl=3, replies=0, lcb=0, score_utility=0, ladders=False
)


class Options(TreeOptions):
    c: float | None = Field(None, ge=0, le=1000)
    """UCB1's constant, for results from -1 to 1. With RAVE, which explores by itself, it is 0."""
    rave: bool = False
    resign: float = Field(WITHOUT_NETWORKS.resign, ge=-1, le=1)


class UctPlayer(TreePlayer):
    options: Options

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._rollout = uniform_rollout()

    def resign_below(self, size: int) -> float:
        return self.options.resign

    def new_tree(self, game: Game, seed: int) -> Tree:
        usual, rave = (0, RAVE_EQUIVALENCE) if self.options.rave else (UCB_CONSTANT, 0)
        rule = Ucb1(usual if self.options.c is None else self.options.c, rave)
        options = WITHOUT_NETWORKS.model_copy(update={"memory": self.options.memory})
        return new_tree(position_of(game), options, None, self._rollout, seed, rule)


def create(source: str | None, options: Options) -> Player:
    return UctPlayer(options)
