"""The move after which the value network likes the position best."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from alphago.core import Position
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.evaluator import Evaluation
from alphago.players.sampling import Evaluators, Sampler, SamplingOptions
from alphago.run.config import DeviceOptions


class Options(DeviceOptions):
    pass


class ValuePlayer(Sampler):
    def __init__(self, source: str | None, options: Options) -> None:
        super().__init__(SamplingOptions())
        self._evaluators = Evaluators(source, "value", options)

    def prepare(self, size: int) -> None:
        self._evaluators[size]

    def values(self, positions: Sequence[Position]) -> NDArray[np.float32]:
        """[N] v_θ, for the side to move."""
        return self.judge(positions).values

    def judge(self, positions: Sequence[Position]) -> Evaluation:
        return evaluate_positions(self._evaluators[positions[0].size], positions)

    def logits(self, positions: Sequence[Position]) -> NDArray[np.float32]:
        scores = np.full((len(positions), positions[0].size ** 2), -np.inf, np.float32)
        for row, position in zip(scores, positions, strict=True):
            points = position.sensible_moves().tolist()
            children = [position.copy() for _ in points]
            for child, point in zip(children, points, strict=True):
                child.play(point, position.to_play)
            if children:
                row[points] = -self.values(children)
        return scores


create = ValuePlayer
