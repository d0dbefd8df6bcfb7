"""One pass of a policy network: the paper's variant p."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from alphago.core import Position
from alphago.go.symmetry import SYMMETRIES
from alphago.networks.ensemble import evaluate_positions
from alphago.players.sampling import Evaluators, Sampler, SamplingOptions
from alphago.run.config import DeviceOptions


class Options(SamplingOptions, DeviceOptions):
    symmetries: int = Field(1, ge=1, le=SYMMETRIES)
    """How many of the board's symmetries to average over."""


class PolicyPlayer(Sampler):
    def __init__(self, source: str | None, options: Options) -> None:
        super().__init__(options)
        self.options = options
        self._evaluators = Evaluators(source, "policy", options)

    def prepare(self, size: int) -> None:
        self._evaluators[size]

    def arithmetic(self, size: int) -> str:
        return self._evaluators[size].path

    def logits(self, positions: Sequence[Position]) -> NDArray[np.float32]:
        evaluator = self._evaluators[positions[0].size]
        return evaluate_positions(evaluator, positions, self.options.symmetries).logits[:, :-1]


create = PolicyPlayer
