"""Evaluating positions under several symmetries, and turning the answers back."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from alphago.core import Position, encode
from alphago.go.symmetry import images
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.planes import sensible


def evaluate_positions(
    evaluator: Evaluator, positions: Sequence[Position], symmetries: int = 1
) -> Evaluation:
    """The mean over the first so many symmetries. A move that is not sensible gets -inf."""
    count, table = len(positions), images(positions[0].size)[:symmetries]
    turns = np.tile(np.arange(symmetries, dtype=np.uint8), count)
    planes, komi = encode([position for position in positions for _ in table], turns)
    answer = evaluator(planes, komi)

    def mean(rows: NDArray[np.float32]) -> NDArray[np.float32]:
        upright = np.take_along_axis(rows, table[turns, : rows.shape[1]], axis=1)
        return np.asarray(upright.reshape(count, symmetries, -1).mean(1))

    logits = mean(answer.logits)
    logits[:, :-1][~sensible(planes[::symmetries])] = -np.inf
    values, leads = (each.reshape(count, -1).mean(1) for each in (answer.values, answer.leads))
    return Evaluation(logits, values, mean(answer.ownership), leads)
