"""A search's weights and settings as one value, for a process that may share no disk with ours."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from alphago.core import SearchSettings, Tree
from alphago.go.game import Game, position_of
from alphago.networks.backends import open_evaluator
from alphago.networks.evaluator import Evaluator, Paired
from alphago.networks.patterns import Patterns
from alphago.networks.weights import Weights
from alphago.run.config import Config, SearchConfig


@dataclass(frozen=True)
class Searcher:
    """Evaluators are opened where they are first used, so each machine picks its own device."""

    size: int
    device: str
    precision: str
    constants: SearchConfig
    networks: tuple[Weights, ...]
    """One network for everything, or one for the priors and then one for the values."""
    rollout: Weights | None = None

    @classmethod
    def of(cls, config: Config, *networks: Weights, rollout: Weights | None = None) -> Self:
        """A run's search, by values alone, or by rollouts alone if their weights are given."""
        constants = config.search.model_copy(update={"mix": 1.0 if rollout else 0.0})
        return cls(config.size, config.device, config.precision, constants, networks, rollout)

    @cached_property
    def evaluator(self) -> Evaluator:
        opened = [open_evaluator(n, self.size, self.device, self.precision) for n in self.networks]
        return Paired(*opened) if len(opened) == 2 else opened[0]

    @cached_property
    def patterns(self) -> Patterns | None:
        return Patterns(self.rollout) if self.rollout else None

    def plant(self, game: Game, random: np.random.Generator) -> Tree:
        """A new tree at the game's position."""
        settings = SearchSettings(**self.constants.model_dump(exclude={"resign"}))
        seed = int(random.integers(2**63))
        if patterns := self.patterns:
            return Tree(position_of(game), settings, patterns.tree, patterns.fast_rollout, seed)
        return Tree(position_of(game), settings, seed=seed)
