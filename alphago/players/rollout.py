"""The rollout policy p_π as a player."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from alphago.core import PatternPolicy, Position
from alphago.networks.patterns import Patterns
from alphago.networks.sources import find_source
from alphago.networks.weights import read_weights
from alphago.players.sampling import Sampler, SamplingOptions


class Options(SamplingOptions):
    pass


class RolloutPlayer(Sampler):
    def __init__(self, source: str | None, options: Options) -> None:
        super().__init__(options)
        self._source = source
        self._policies: dict[int, PatternPolicy] = {}
        find_source(source).path("rollout")

    def prepare(self, size: int) -> None:
        if size not in self._policies:
            weights = read_weights(find_source(self._source, size).path("rollout"))
            self._policies[size] = Patterns(weights).rollout

    def logits(self, positions: Sequence[Position]) -> NDArray[np.float32]:
        self.prepare(positions[0].size)
        return self._policies[positions[0].size].logits(positions)


create = RolloutPlayer
