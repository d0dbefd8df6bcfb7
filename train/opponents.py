"""The games that REINFORCE learns from. Workers import this file, so it does without torch."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from alphago.core import PolicyGame, Position, longest_game
from alphago.datasets.positions import Positions
from alphago.datasets.table import GameTable
from alphago.networks.backends import open_evaluator
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.evaluator import Evaluator
from alphago.networks.weights import Weights, read_weights, write_weights
from alphago.run.config import Config
from alphago.search.games_in_step import ON_A_CPU, play_in_step, policy_games, table_of
from alphago.train.advantages import from_the_result, learned
from alphago.workers.pool import Pool, Shared

if TYPE_CHECKING:
    from alphago.train.task import Share

T = TypeVar("T")

LARGEST_POOL = 32
_MEASURING = 2**40
"""The games that measure the policy are numbered from here, apart from those that train it."""
_BATCHES_IN_THE_FINAL_MATCH = 6
_LONGEST_MATCH = 10_000


def learners_colour(numbers: NDArray[Any]) -> NDArray[np.int64]:
    """The learner is Black in the games with even numbers."""
    return np.where(numbers % 2, -1, 1)


def _turns(numbers: NDArray[Any], size: int) -> NDArray[np.int8]:
    """[G, longest_game] 0 where the learner moves, and 1 where its opponent does."""
    return np.asarray((numbers[:, None] + np.arange(longest_game(size))) % 2, np.int8)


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
    """Games that keep the positions to learn from, and for each of those [S] three numbers."""

    games: GameTable
    weights: NDArray[np.float32]
    """One over the chance that it was kept."""
    advantages: NDArray[np.float32]
    symmetries: NDArray[np.uint8]
    """Those under which the moves were drawn. Under another the network is another policy, whose
    gradient grows without bound by making the symmetries disagree.
    """


def play_pairing(pairing: Pairing) -> Played:
    """Play the games of these numbers, both sides sampling."""
    sides = [pairing.learner.get(), pairing.opponent.get()]
    config, numbers = sides[0].config, np.array(pairing.numbers)
    turns = _turns(numbers, config.size)
    randoms = [np.random.default_rng([config.seed, 2, number]) for number in pairing.numbers]
    played = policy_games(config.size, config.komi, turns, randoms)
    play_in_step(played, [side.evaluator for side in sides], pairing.slots)
    games = table_of(played)
    chances, symmetries = np.ones(turns.shape, np.float32), np.zeros(turns.shape, np.uint8)
    was_played = np.arange(turns.shape[1]) < games.lengths[:, None]
    chances[was_played] = np.concatenate([game.chances() for game in played])
    symmetries[was_played] = np.concatenate([game.symmetries() for game in played])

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
    kept_positions, settings, advantages = Positions(games), config.reinforce, []
    for place, indices in enumerate(np.split(np.arange(len(rows)), np.cumsum(kept)[:-1])):
        if settings.baseline == "learned":
            colour = int(learners_colour(numbers[place]))
            advantages.append(learned(played[place], colour, settings)[plies[indices]])
        elif len(indices):
            seed = int(randoms[place].integers(2**63))
            sample = kept_positions.draw(indices)
            advantages.append(from_the_result(sample, settings.playouts, seed))
    joined = np.concatenate([[], *advantages], dtype=np.float32)
    return Played(games, 1 / keeping[rows, plies], joined, symmetries[rows, plies])


def play_greedily(pairing: Pairing) -> NDArray[np.float32]:
    """The learner's results. Each two games share an opening, which the opponent samples."""
    sides = [pairing.learner.get(), pairing.opponent.get()]
    config, numbers = sides[0].config, np.array(pairing.numbers)
    starts = [Position(config.size, config.komi) for _ in pairing.numbers]
    randoms = [np.random.default_rng([config.seed, 2, number // 2]) for number in pairing.numbers]
    for _ in range(2 * (config.size // 4)):
        logits = evaluate_positions(sides[1].evaluator, starts).logits[:, :-1]
        for start, row, random in zip(starts, logits, randoms, strict=True):
            start.play(int((row + random.gumbel(size=len(row))).argmax()), start.to_play)
    played = [
        PolicyGame(start, turns, int(random.integers(2**63)), is_greedy=True)
        for start, turns, random in zip(starts, _turns(numbers, config.size), randoms, strict=True)
    ]
    play_in_step(played, [side.evaluator for side in sides], pairing.slots)
    return np.asarray(table_of(played).result * learners_colour(numbers), np.float32)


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
        parts = self._play(play_pairing, learner, self._selves[member], range(first, first + count))
        tables, *arrays = zip(*parts, strict=True)
        return Played(GameTable.join(tables), *map(np.concatenate, arrays))

    def play_origin(self, learner: Weights, *, is_final: bool) -> NDArray[np.float32]:
        """The results of greedy games against the policy that the stage started from."""
        settings, most = self._config.reinforce, _BATCHES_IN_THE_FINAL_MATCH
        count = settings.batch * (min(most, settings.steps or most) if is_final else 1)
        first = _MEASURING * (1 + is_final)
        numbers = range(first, first + min(count, _LONGEST_MATCH))
        return np.concatenate(self._play(play_greedily, learner, self._origin, numbers))

    def _play(
        self,
        play: Callable[[Pairing], T],
        weights: Weights,
        opponent: Shared[SharedPolicy],
        numbers: range,
    ) -> list[T]:
        learner = self._workers.share(SharedPolicy(weights, self._config))
        slots = self._workers.slots(ON_A_CPU, self._config.gpu_batch)
        each = max(-(-len(numbers) // self._workers.workers), 16 if self._workers.gpus else 1)
        parts = [numbers[start : start + each] for start in range(0, len(numbers), each)]
        pairings = [Pairing(learner, opponent, part, slots) for part in parts]
        played = {pairing.numbers: games for pairing, games in self._workers.map(play, pairings)}
        return [played[part] for part in parts]

    def _keep(self, learner: Weights, step: int, members: range) -> None:
        """Those that left the pool last stay on disk, because a resumed run may need them."""
        write_weights(self._path(step), learner)
        for path in self._folder.glob("step-*.safetensors"):
            if 2 * int(path.stem.removeprefix("step-")) % members.step:
                path.unlink()

    def _path(self, step: int) -> Path:
        return self._folder / f"step-{step:08}.safetensors"
