"""UCT with uniform playouts and no learning: the state of the art of 2006, or with RAVE of 2008."""

from pydantic import Field

from alphago.core import SearchSettings, Tree
from alphago.go.game import Game, position_of
from alphago.networks.patterns import uniform_rollout
from alphago.players.player import Player
from alphago.players.tree_player import TreeOptions, TreePlayer

UCB_CONSTANT = 0.7
RAVE_EQUIVALENCE = 500
"""The visits at which a move's own results weigh as much as those when it was played later."""
VISITS_BEFORE_EXPANDING = 3


class Options(TreeOptions):
    rave: bool = False
    resign: float = Field(-0.9, ge=-1, le=1)


class UctPlayer(TreePlayer):
    options: Options

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._rollout = uniform_rollout()

    def resign_below(self, size: int) -> float:
        return self.options.resign

    def plant(self, game: Game, seed: int) -> Tree:
        settings = SearchSettings(
            uct=True,
            network_priors=False,
            mix=1,
            c_puct=0 if self.options.rave else UCB_CONSTANT,
            rave=RAVE_EQUIVALENCE if self.options.rave else 0,
            n_thr=VISITS_BEFORE_EXPANDING,
            max_bytes=int(self.options.memory * 2**20),
        )
        return Tree(position_of(game), settings, None, self._rollout, seed)


def create(source: str | None, options: Options) -> Player:
    return UctPlayer(options)
