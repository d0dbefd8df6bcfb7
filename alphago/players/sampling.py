"""What the players without a search share: they score every move, and take the best or sample."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from alphago.core import Position
from alphago.go.clock import Clock
from alphago.go.game import Game, position_of
from alphago.go.vertex import PASS, to_vertex
from alphago.networks.backends import open_evaluator
from alphago.networks.evaluator import Evaluator
from alphago.networks.sources import Part, find_source
from alphago.networks.weights import read_weights
from alphago.players.player import Choice, Player
from alphago.run.config import DeviceOptions
from alphago.run.settings import Settings


class SamplingOptions(Settings):
    temperature: float = Field(0, ge=0, le=1000)
    """0 takes the best move."""
    seed: int = Field(0, ge=0, lt=2**63)


class Sampler(Player):
    """Passes only when it has no sensible move, so its games end with the dead stones captured."""

    def __init__(self, options: SamplingOptions) -> None:
        self._sampling = options
        self.reset(0)

    @abstractmethod
    def logits(self, positions: Sequence[Position]) -> NDArray[np.float32]:
        """[N, points], with -inf where no move is sensible."""

    def reset(self, seed: int) -> None:
        self._random = np.random.default_rng([self._sampling.seed, seed % 2**64])

    def choose(self, game: Game, clock: Clock | None = None) -> Choice:
        logits = self.logits([position_of(game)])
        if (temperature := self._sampling.temperature) > 1e-4 and logits.max() > -np.inf:
            sums = np.cumsum(np.exp((logits[0] - logits.max()) / temperature), dtype=float)
            point = int((sums > self._random.random() * float(sums[-1])).argmax())
        else:
            point = int(logits.argmax()) if logits.max() > -np.inf else PASS
        return Choice(to_vertex(point, game.size))


class Evaluators:
    """The network that plays one part of a SOURCE, opened once for each board size."""

    def __init__(self, source: str | None, part: Part, options: DeviceOptions) -> None:
        self._source, self._part, self._options = source, part, options
        self._opened: dict[int, Evaluator] = {}
        find_source(source).path(part)

    def __getitem__(self, size: int) -> Evaluator:
        if size not in self._opened:
            weights = read_weights(find_source(self._source, size).path(self._part))
            self._opened[size] = open_evaluator(weights, size, self._options)
        return self._opened[size]
