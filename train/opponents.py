"""The games that REINFORCE learns from. Workers import this file, so it does without torch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphago.core import longest_game
from alphago.datasets.positions import Positions
from alphago.datasets.table import GameTable
from alphago.networks.backends import open_evaluator
from alphago.networks.evaluator import Evaluator
from alphago.networks.patterns import uniform_rollout
from alphago.networks.weights import Weights, read_weights, write_weights
from alphago.run.config import Config
from alphago.search.games_in_step import ON_A_CPU, play_in_step, policy_games, table_of
from alphago.workers.pool import Pool, Shared

if TYPE_CHECKING:
    from alphago.train.task import Share

LARGEST_POOL = 32
_MEASURING = 2**40
"""The games that measure the policy are numbered from here, apart from those that train it."""
_BATCHES_IN_THE_FINAL_MATCH = 6


def learners_colour(numbers: NDArray[Any]) -> NDArray[np.int64]:
    """The learner is Black in the games with even numbers."""
    return np.where(numbers % 2, -1, 1)


def pool_at(step: int, every: int) -> range:
    """The steps whose policies are in the pool. When it is full, every other one leaves."""
    while step // every >= LARGEST_POOL:
        every *= 2
    return range(0, step + 1, every)


@dataclass(frozen=True)
class SharedPolicy:
    """A policy as it travels to the workers."""

    weights: Weights
    config: Config

    @cached_property
    def evaluator(self) -> Evaluator:
        return open_evaluator(self.weights, self.config.size, self.config)


@dataclass(frozen=True)
class Pairing:
    learner: Shared[SharedPolicy]
    opponent: Shared[SharedPolicy]
    numbers: range
    slots: int


class Played(NamedTuple):
    """Games that keep the positions to learn from, and for each of those [S] two numbers."""

    games: GameTable
    weights: NDArray[np.float32]
    """One over the chance that it was kept."""
    settled: NDArray[np.float32]
    """The learner's result where all the random playouts agree on it, and otherwise 0."""


def play_pairing(pairing: Pairing) -> Played:
    """Play the games of these numbers, both sides sampling."""
    sides = [pairing.learner.get(), pairing.opponent.get()]
    config, numbers = sides[0].config, np.array(pairing.numbers)
    turns = ((numbers[:, None] + np.arange(longest_game(config.size))) % 2).astype(np.int8)
    randoms = [np.random.default_rng([config.seed, 2, number]) for number in pairing.numbers]
    played = policy_games(config.size, config.komi, turns, randoms)
    play_in_step(played, [side.evaluator for side in sides], pairing.slots)
    games, chances = table_of(played), np.ones(turns.shape, np.float32)
    chances[np.arange(turns.shape[1]) < games.lengths[:, None]] = np.concatenate(
        [game.chances() for game in played]
    )

    # A move's gradient shrinks with 1 − p. Thinning by that, and weighting the rest, has no bias.
    keeping = (
        np.minimum(2 * (1 - chances) + 0.02, 1) if config.reinforce.thin else np.ones_like(chances)
    )
    uniforms = np.array([random.random(turns.shape[1]) for random in randoms])
    every = Positions(games)
    is_kept = ((turns == 0) & (uniforms < keeping))[every.games, every.plies]
    rows, plies = every.games[is_kept], every.plies[is_kept]
    kept = np.bincount(rows, minlength=len(games)).astype(np.int32)
    games = replace(games, key=numbers.astype(np.uint64), kept=kept, plies=plies)
    return Played(
        games, 1 / keeping[rows, plies], _settled(games, config.reinforce.playouts, randoms)
    )


def _settled(
    games: GameTable, playouts: int, randoms: Sequence[np.random.Generator]
) -> NDArray[np.float32]:
    positions, uniform = Positions(games), uniform_rollout()
    settled = np.zeros(len(positions), np.float32)
    ends = np.cumsum(np.bincount(positions.games))
    for game in np.unique(positions.games) if playouts else ():
        sample = positions.draw(np.arange(ends[game - 1] if game else 0, ends[game]))
        seed = int(randoms[game].integers(2**63))
        settled[sample.indices] = np.trunc(sample.rolled_out(uniform, playouts, seed))
    return settled


class OpponentPool:
    """Keeps the pool of earlier selves in `folder`, and has the workers play against them."""

    def __init__(self, config: Config, folder: Path, workers: Pool, origin: Weights) -> None:
        self._config, self._folder, self._workers = config, folder, workers
        self._origin = workers.share(SharedPolicy(origin, config))
        self._selves: dict[int, Shared[SharedPolicy]] = {}

    def play_pool(self, learner: Weights, step: int, share: "Share") -> Played:
        """One step's games, against a member of the pool that is drawn at random."""
        settings = self._config.reinforce
        members = pool_at(step, settings.pool_every)
        if step in members:
            self._selves = {old: side for old, side in self._selves.items() if old in members}
            self._selves[step] = self._workers.share(SharedPolicy(learner, self._config))
            if share.rank == 0:
                self._keep(learner, step, members)
        random = np.random.default_rng([self._config.seed, 3, step])
        member = int(random.choice(members))
        count = settings.batch // share.of
        first = step * settings.batch + share.rank * count
        if member not in self._selves:
            side = SharedPolicy(read_weights(self._path(member)), self._config)
            self._selves[member] = self._workers.share(side)
        return self._play(learner, self._selves[member], range(first, first + count))

    def play_origin(self, learner: Weights, *, is_final: bool) -> GameTable:
        """Games that are not learned from, against the policy that the stage started from."""
        settings, most = self._config.reinforce, _BATCHES_IN_THE_FINAL_MATCH
        count = settings.batch * (min(most, settings.steps or most) if is_final else 1)
        first = _MEASURING * (1 + is_final)
        return self._play(learner, self._origin, range(first, first + count)).games

    def _play(self, weights: Weights, opponent: Shared[SharedPolicy], numbers: range) -> Played:
        learner = self._workers.share(SharedPolicy(weights, self._config))
        slots = self._workers.slots(ON_A_CPU, self._config.gpu_batch)
        each = max(-(-len(numbers) // self._workers.workers), 16 if self._workers.gpus else 1)
        parts = [numbers[start : start + each] for start in range(0, len(numbers), each)]
        pairings = [Pairing(learner, opponent, part, slots) for part in parts]
        played = {
            pairing.numbers: games for pairing, games in self._workers.map(play_pairing, pairings)
        }
        tables, weighting, settled = zip(*(played[part] for part in parts), strict=True)
        return Played(GameTable.join(tables), np.concatenate(weighting), np.concatenate(settled))

    def _keep(self, learner: Weights, step: int, members: range) -> None:
        """Those that left the pool last stay on disk, because a resumed run may need them."""
        write_weights(self._path(step), learner)
        for path in self._folder.glob("step-*.safetensors"):
            if 2 * int(path.stem.removeprefix("step-")) % members.step:
                path.unlink()

    def _path(self, step: int) -> Path:
        return self._folder / f"step-{step:08}.safetensors"
