"""The order in which a stage sees positions. A batch follows from the seed and its step alone."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from alphago.datasets.positions import Indices, Positions, Sample


class Shuffled:
    """Goes through positions epoch after epoch, each in a new order and under new symmetries.

    With `komi_spread`, half of the positions get another komi, and the result of that count.
    """

    def __init__(self, positions: Positions, batch: int, seed: int, komi_spread: float = 0) -> None:
        self.positions, self._batch, self._seed, self._spread = positions, batch, seed, komi_spread
        self._order = lru_cache(maxsize=2)(self._shuffle)

    def draw(self, step: int) -> Sample:
        places = step * self._batch + np.arange(self._batch)
        epochs, places = np.divmod(places, len(self.positions))
        parts = [self._order(int(epoch))[places[epochs == epoch]] for epoch in np.unique(epochs)]
        random = np.random.default_rng([self._seed, 1, step])
        sample = self.positions.draw(np.concatenate(parts), random)
        if not self._spread:
            return sample
        random = np.random.default_rng([self._seed, 5, step])
        change = np.round(2 * random.normal(0, self._spread, self._batch)) / 2
        return replace(sample, komi_change=change * random.integers(2, size=self._batch))

    def _shuffle(self, epoch: int) -> Indices:
        order = np.arange(len(self.positions), dtype=np.uint32)
        np.random.default_rng([self._seed, 0, epoch]).shuffle(order)
        return order
