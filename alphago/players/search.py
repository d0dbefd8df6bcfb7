"""APV-MCTS as a player. The paper's variants are settings of `mix` and `priors`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from alphago.core import RolloutPolicy, Tree, play_out
from alphago.go.game import Game, position_of
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.patterns import Patterns
from alphago.networks.sources import find_source
from alphago.networks.weights import read_weights
from alphago.players.levels import LEVELS
from alphago.players.tree_player import TreeOptions, TreePlayer
from alphago.search.mcts import run_search
from alphago.search.searcher import Searcher, SearchOptions, options_for

if TYPE_CHECKING:
    from alphago.search.remote import Master

ROLLOUTS_TO_SHOW = 100


class Options(TreeOptions, SearchOptions):
    """A constant that is not given is the SOURCE's own."""

    level: int | None = Field(None, ge=min(LEVELS), le=max(LEVELS))
    """A rated strength, in place of a budget."""
    batch: int = Field(0, ge=0, le=4096)
    """How many leaves a thread evaluates at once. 0 leaves it to the back end."""
    ray: str = ""
    """The address of a Ray cluster, whose cores then evaluate the leaves."""
    actors: int = Field(0, ge=0)
    """The most cores of that cluster to use. 0 takes them all."""

    @model_validator(mode="after")
    def _has_one_budget(self) -> Self:
        if self.level and (self.visits or self.seconds):
            raise ValueError("a level has its own budget, so it takes no visits or seconds")
        return self


class SearchPlayer(TreePlayer):
    options: Options

    def __init__(self, source: str | None, options: Options) -> None:
        super().__init__(options)
        self.level = options.level
        self._source, self._keys = source, options.model_dump(exclude_unset=True)
        self._searchers: dict[int, Searcher] = {}
        self._spare_rollouts: dict[int, RolloutPolicy | None] = {}
        self.masters: dict[int, Master] = {}
        options_for(find_source(source), self._keys)

    def searcher(self, size: int) -> Searcher:
        if size not in self._searchers:
            self._searchers[size] = Searcher.of(find_source(self._source, size), size, self._keys)
        return self._searchers[size]

    def prepare(self, size: int) -> None:
        searcher, options = self.searcher(size), self.options
        _ = searcher.evaluator, searcher.policies
        if options.ray and size not in self.masters:
            from alphago.search.remote import Master

            self.masters[size] = Master(options.ray, searcher, options.actors, options.batch)

    def arithmetic(self, size: int) -> str:
        evaluator = self.searcher(size).evaluator
        return evaluator.path if evaluator else ""

    def resign_below(self, size: int) -> float:
        return self.searcher(size).options.resign

    def c_puct(self, size: int) -> float:
        return self.searcher(size).options.c_puct

    def new_tree(self, game: Game, seed: int) -> Tree:
        return self.searcher(game.size).new_tree(game, seed)

    def descend(self, game: Game, tree: Tree, visits: int, keep_going: Callable[[], bool]) -> None:
        if self.options.ray:
            self.masters[game.size].search(game, tree, visits, keep_going)
            return
        evaluator, threads, batch = (
            self.searcher(game.size).evaluator,
            self.options.threads,
            self.options.batch,
        )
        run_search(tree, evaluator, visits, threads=threads, batch=batch, keep_going=keep_going)

    def rollout_rate(self, game: Game) -> float | None:
        """Where the source's constants leave rollouts out, a reader still sees their opinion."""
        if game.size not in self._spare_rollouts:
            self._spare_rollouts[game.size] = self._spare_rollout(game.size)
        if (policy := self._spare_rollouts[game.size]) is None:
            return None
        leads = play_out(policy, [position_of(game)], ROLLOUTS_TO_SHOW, self.options.seed)
        return float(1 + game.to_play * np.sign(leads).mean(dtype=float)) / 2

    def _spare_rollout(self, size: int) -> RolloutPolicy | None:
        if "mix" in self._keys or self.searcher(size).options.mix > 0:
            return None
        path = find_source(self._source, size).parts.get("rollout")
        return Patterns(read_weights(path)).fast_rollout if path else None

    def ownership(self, game: Game) -> NDArray[np.float32]:
        searcher = self.searcher(game.size)
        value = searcher.weights.get("value")
        if not (searcher.evaluator and value and value.description.has_every_head):
            return super().ownership(game)
        own = evaluate_positions(searcher.evaluator, [position_of(game)], symmetries=8).ownership
        return np.reshape(np.tanh(own) * np.float32(game.to_play), (game.size, game.size))

    def close(self) -> None:
        super().close()
        while self.masters:
            self.masters.popitem()[1].close()


create = SearchPlayer
