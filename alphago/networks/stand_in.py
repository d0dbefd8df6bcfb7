"""A pretended GPU, to drive the queue on a machine that has none. Its answers mean nothing."""

import time
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.planes import Planes

SECONDS_A_BATCH = 0.002
_busy = Lock()


class StandIn(Evaluator):
    """Takes the same time for any batch, one at a time, and leaves the cores free meanwhile."""

    path = "a stand-in for a GPU"

    def __init__(self, size: int, batch: int) -> None:
        noise = np.random.default_rng(0).standard_normal((batch, size**2 + 1), np.float32)
        self.batch = batch
        self._answer = Evaluation(
            2 * noise, np.tanh(noise[:, 0] / 4), noise[:, 1:].copy(), 2 * noise[:, 0]
        )

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        with _busy:
            time.sleep(SECONDS_A_BATCH)
        return self._answer.rows(slice(len(komi)))
