"""APV-MCTS as a player. The paper's variants are settings of `mix` and `priors`."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from alphago.core import PatternPolicy, RolloutPolicy, SearchSettings, Tree
from alphago.go.game import Game, position_of
from alphago.networks.backends import open_evaluator
from alphago.networks.cache import Cached
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.evaluator import Evaluator, Paired
from alphago.networks.patterns import Patterns
from alphago.networks.weights import read_description, read_weights
from alphago.players.player import Player
from alphago.players.sampling import DeviceOptions
from alphago.players.sources import Part, Source, find_source
from alphago.players.tree_player import TreeOptions, TreePlayer
from alphago.run.config import SearchConfig


class Options(TreeOptions, DeviceOptions, SearchConfig):
    """A constant that is not given is the SOURCE's own."""

    priors: Literal["network", "tree"] = "network"
    batch: int = Field(0, ge=0, le=4096)
    """How many leaves a thread evaluates at once. 0 leaves it to the back end."""
    cache: float = Field(64, ge=0, le=2**24)
    """The megabytes of the cache of evaluations."""
    ray: str = ""
    """The address of a Ray cluster, whose cores then evaluate the leaves."""
    actors: int = Field(0, ge=0)
    """The most cores of that cluster to use. 0 takes them all."""


@dataclass(frozen=True)
class Ingredients:
    """What a search on one board size is made of. What the variant does not use is None."""

    constants: SearchConfig
    evaluator: Evaluator | None
    tree_policy: PatternPolicy | None
    rollout_policy: RolloutPolicy | None
    knows_ownership: bool


def constants_for(source: Source, options: Options) -> SearchConfig:
    """Raises AlphaGoError if the source lacks a part that the variant needs."""
    given = {
        key: getattr(options, key)
        for key in options.model_fields_set & set(SearchConfig.model_fields)
    }
    if "mix" not in given and ("rollout" in source.parts) != ("value" in source.parts):
        given["mix"] = 1.0 if "rollout" in source.parts else 0.0
    constants = source.constants.model_copy(update=given)
    source.path("priors" if options.priors == "network" else "rollout")
    if constants.mix < 1:
        source.path("value")
    if constants.mix > 0:
        source.path("rollout")
    return constants


def gather_ingredients(source: Source, options: Options, size: int) -> Ingredients:
    constants = constants_for(source, options)
    wanted: dict[Part, bool] = {"priors": options.priors == "network", "value": constants.mix < 1}
    files = dict.fromkeys(source.path(part) for part, is_used in wanted.items() if is_used)
    opened = [
        open_evaluator(read_weights(file), size, options.device, options.precision)
        for file in files
    ]
    evaluator = Paired(*opened) if len(opened) == 2 else next(iter(opened), None)
    if evaluator and options.cache:
        evaluator = Cached(evaluator, options.cache)
    uses_patterns = constants.mix > 0 or options.priors == "tree"
    patterns = Patterns(read_weights(source.path("rollout"))) if uses_patterns else None
    return Ingredients(
        constants,
        evaluator,
        patterns.tree if patterns else None,
        patterns.fast_rollout if patterns and constants.mix > 0 else None,
        wanted["value"] and read_description(source.path("value")).architecture == "residual",
    )


class SearchPlayer(TreePlayer):
    options: Options

    def __init__(self, source: str | None, options: Options) -> None:
        super().__init__(options)
        self.batch = options.batch
        self._source = source
        self._by_size: dict[int, Ingredients] = {}
        constants_for(find_source(source), options)

    def ingredients(self, size: int) -> Ingredients:
        if size not in self._by_size:
            self._by_size[size] = gather_ingredients(
                find_source(self._source, size), self.options, size
            )
        return self._by_size[size]

    def prepare(self, size: int) -> None:
        self.ingredients(size)

    def evaluator(self, size: int) -> Evaluator | None:
        return self.ingredients(size).evaluator

    def arithmetic(self, size: int) -> str:
        evaluator = self.evaluator(size)
        return evaluator.path if evaluator else ""

    def resign_below(self, size: int) -> float:
        return self.ingredients(size).constants.resign

    def plant(self, game: Game, seed: int) -> Tree:
        made_of = self.ingredients(game.size)
        settings = SearchSettings(
            **made_of.constants.model_dump(exclude={"resign"}),
            network_priors=self.options.priors == "network",
            max_bytes=int(self.options.memory * 2**20),
        )
        return Tree(position_of(game), settings, made_of.tree_policy, made_of.rollout_policy, seed)

    def ownership(self, game: Game) -> NDArray[np.float32]:
        made_of = self.ingredients(game.size)
        if not (made_of.evaluator and made_of.knows_ownership):
            return super().ownership(game)
        own = evaluate_positions(made_of.evaluator, [position_of(game)], symmetries=8).ownership
        return np.reshape(np.tanh(own) * np.float32(game.to_play), (game.size, game.size))


def create(source: str | None, options: Options) -> Player:
    if options.ray:
        from alphago.players.distributed import DistributedPlayer

        return DistributedPlayer(source, options)
    return SearchPlayer(source, options)
