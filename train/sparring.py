"""The games that REINFORCE learns from. Workers import this file, so it does without torch."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from alphago.networks.backends import open_evaluator
from alphago.networks.evaluator import Evaluator
from alphago.networks.weights import Weights, read_weights, write_weights
from alphago.players.lockstep import longest_game, play_in_step
from alphago.records.table import GameTable
from alphago.run.config import Config
from alphago.workers.pool import Pool, Shared

if TYPE_CHECKING:
    from .task import Share

_MEASURING = 2**40
"""The games that measure the policy are numbered from here, apart from those that train it."""
_BATCHES_IN_THE_FINAL_MATCH = 6


def learners_colour(numbers: NDArray[Any]) -> NDArray[np.int64]:
    """The learner is Black in the games with even numbers."""
    return np.where(numbers % 2, -1, 1)


@dataclass(frozen=True)
class Side:
    """A policy as it travels to the workers."""

    weights: Weights
    config: Config

    @cached_property
    def evaluator(self) -> Evaluator:
        config = self.config
        return open_evaluator(self.weights, config.size, config.device, config.precision)


@dataclass(frozen=True)
class Bout:
    learner: Shared[Side]
    opponent: Shared[Side]
    numbers: range


def play_bout(bout: Bout) -> GameTable:
    """Play the games of these numbers, both sides sampling."""
    sides = [bout.learner.get(), bout.opponent.get()]
    config, numbers = sides[0].config, np.array(bout.numbers)
    turns = ((numbers[:, None] + np.arange(longest_game(config.size))) % 2).astype(np.int8)
    randoms = [np.random.default_rng([config.seed, 2, number]) for number in bout.numbers]
    games = play_in_step(
        config.size, config.komi, [side.evaluator for side in sides], turns, randoms
    )
    return replace(games, key=numbers.astype(np.uint64))


class Sparring:
    """Keeps the pool of earlier selves in `folder`, and has the workers play against them."""

    def __init__(self, config: Config, folder: Path, workers: Pool, origin: Weights) -> None:
        self._config, self._folder, self._workers = config, folder, workers
        self._origin = workers.share(Side(origin, config))
        self._selves: dict[int, Shared[Side]] = {}

    def play_pool(self, learner: Weights, step: int, share: "Share") -> GameTable:
        """One step's games, against a member of the pool that is drawn at random."""
        settings = self._config.reinforce
        if step % settings.pool_every == 0:
            self._selves[step] = self._workers.share(Side(learner, self._config))
            if share.rank == 0:
                write_weights(self._path(step), learner)
        random = np.random.default_rng([self._config.seed, 3, step])
        member = int(random.choice(range(0, step + 1, settings.pool_every)))
        count = settings.batch // share.of
        first = step * settings.batch + share.rank * count
        if member not in self._selves:
            side = Side(read_weights(self._path(member)), self._config)
            self._selves[member] = self._workers.share(side)
        return self._play(learner, self._selves[member], range(first, first + count))

    def play_origin(self, learner: Weights, *, is_final: bool) -> GameTable:
        """Games that are not learned from, against the policy that the stage started from."""
        count = self._config.reinforce.batch * (_BATCHES_IN_THE_FINAL_MATCH if is_final else 1)
        first = _MEASURING * (1 + is_final)
        return self._play(learner, self._origin, range(first, first + count))

    def _play(self, weights: Weights, opponent: Shared[Side], numbers: range) -> GameTable:
        learner = self._workers.share(Side(weights, self._config))
        each = -(-len(numbers) // max(self._workers.workers, 1))
        parts = [numbers[start : start + each] for start in range(0, len(numbers), each)]
        bouts = [Bout(learner, opponent, part) for part in parts]
        played = {bout.numbers: games for bout, games in self._workers.map(play_bout, bouts)}
        return GameTable.join([played[part] for part in parts])

    def _path(self, step: int) -> Path:
        return self._folder / f"step-{step:08}.safetensors"
