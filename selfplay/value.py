"""Value positions, by the paper's recipe.

Draw U. The supervised policy p_σ plays U − 1 moves, move U is uniformly random, and the reinforced
policy p_ρ plays to the end. The position after the random move is kept with the result, and so may
later ones be, since p_ρ plays out from those too.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphago.console import say
from alphago.core import PolicyGame, longest_game
from alphago.datasets.splitting import split_of
from alphago.datasets.table import GameTable
from alphago.networks.backends import open_evaluator
from alphago.networks.evaluator import Evaluator
from alphago.networks.weights import Weights, read_weights
from alphago.run.config import Config
from alphago.run.folder import Run
from alphago.search.games_in_step import ON_A_CPU, UNIFORM, play_in_step
from alphago.selfplay.job import Job
from alphago.selfplay.starts import Start, Starter, table_from
from alphago.workers.launch import open_pool
from alphago.workers.pool import Pool

SUPERVISED, REINFORCED = range(2)
LARGEST_CHUNK = 4096


@dataclass(frozen=True)
class Recipe:
    config: Config
    supervised: Weights
    reinforced: Weights
    starter: Starter | None = None

    @cached_property
    def policies(self) -> list[Evaluator]:
        pair = self.supervised, self.reinforced
        return [open_evaluator(weights, self.config.size, self.config) for weights in pair]


class Attempt(NamedTuple):
    """A game whose move U, counted from its start, is the random one."""

    number: int
    random: np.random.Generator
    start: Start
    u: int
    game: PolicyGame

    @property
    def counts(self) -> bool:
        return self.u < len(self.game.actions())


def largest_u(size: int) -> int:
    """450 in the paper, and about 1.25 times the number of points on other boards."""
    return 450 if size == 19 else int(1.25 * size * size)


def play_games(recipe: Recipe, numbers: range, slots: int = ON_A_CPU) -> GameTable:
    """Play the games of these numbers. One that ends before move U goes back to an earlier U."""
    config, attempts = recipe.config, list[Attempt]()
    starter = recipe.starter or Starter(config.size, config.komi, config.selfplay)
    moves = np.arange(1, longest_game(config.size) + 1)

    def attempt(number: int, random: np.random.Generator, start: Start, u: int) -> PolicyGame:
        turns = np.array([SUPERVISED, UNIFORM, REINFORCED], np.int8)[1 + np.sign(moves - u)]
        game = PolicyGame(start.position, turns, int(random.integers(2**63)))
        attempts.append(Attempt(number, random, start, u, game))
        return game

    def first(number: int, random: np.random.Generator) -> PolicyGame:
        """In an expert's game, the experts have played for p_σ."""
        start = starter.draw(random)
        u = 1 if start.moves else int(random.integers(1, largest_u(config.size) + 1))
        return attempt(number, random, start, u)

    def again(place: int) -> PolicyGame | None:
        number, random, start, _, game = ended = attempts[place]
        if ended.counts:
            return None
        if len(played := game.actions()) < 2:
            return first(number, random)
        return attempt(number, random, start.then(played[: random.integers(len(played) - 1)]), 1)

    games = [first(number, np.random.default_rng([config.seed, 4, number])) for number in numbers]
    play_in_step(games, recipe.policies, slots, again)
    done = sorted((each for each in attempts if each.counts), key=lambda each: each.number)
    plies = [
        kept_plies(
            start.moves + u, start.moves + len(game.actions()), config.selfplay.positions, random
        )
        for _, random, start, u, game in done
    ]
    return table_from(
        [each.start for each in done],
        [each.game for each in done],
        key=np.array(numbers, np.uint64),
        split=split_of(numbers, config.data.validation, config.data.test),
        kept=np.array([len(each) for each in plies], np.int32),
        plies=np.concatenate(plies),
    )


def kept_plies(u: int, length: int, most: int, random: np.random.Generator) -> NDArray[np.int32]:
    """The position after move U, and a few later ones.

    Earlier plies are favoured, because few games have p_ρ in the opening, and all at the end.
    """
    later = np.arange(u + 1, length)
    wanted = min(most - 1, len(later), int((length - u) / 4))
    order = np.argsort(random.exponential(size=len(later)) * np.exp(4 * later / length))
    return np.append(u, np.sort(later[order[:wanted]])).astype(np.int32)


def play_on(pool: Pool, recipe: Recipe, folder: Path, games: int, minutes: float = 0) -> int:
    """Fill a folder, and return how many games it holds."""
    slots = pool.slots(ON_A_CPU, recipe.config.gpu_batch)
    job = Job(folder, "selfplay", games, minutes, LARGEST_CHUNK, slots, games_a_slot=4)
    return job.run(pool, play_games, lambda: recipe)


def play(
    run: Run, games: int | None = None, workers: int | None = None, ray: str | None = None
) -> dict[str, Any]:
    """Fill `RUN/selfplay` up to `games`, by default the configuration's, and return its summary."""
    settings = run.config.selfplay
    supervised, reinforced = (read_weights(run.weights(stage)) for stage in ("policy", "reinforce"))
    recipe = Recipe(run.config, supervised, reinforced, Starter.of(run, settings))
    if ray is None:
        policy = open_evaluator(recipe.supervised, run.config.size, run.config)
        say(f"selfplay: the networks run in {policy.path}")
    run.begin("selfplay", ["policy", "reinforce"])
    total, minutes = (games, 0.0) if games else (settings.games, settings.minutes)
    with open_pool(workers, ray, run.config.device) as pool:
        held = play_on(pool, recipe, run.folder("selfplay"), total, minutes)
    if run.summary("selfplay") == {"games": held}:
        say("selfplay: done already. Raise --games to go on.")
    run.finish("selfplay", {"games": held})
    return {"games": held}
