"""Search games: the run's best networks play themselves, and `RUN/search` keeps the searches."""

from typing import Any

import numpy as np

from alphago.console import say
from alphago.datasets.table import GameTable
from alphago.go.game import Game
from alphago.networks.sources import source_of
from alphago.networks.starting import first_generation
from alphago.run.config import Config
from alphago.run.folder import Run
from alphago.run.generations import Generations
from alphago.run.stages import WEIGHTS
from alphago.search.in_step import Searching, run_in_step
from alphago.search.searcher import Searcher
from alphago.selfplay.job import Job
from alphago.selfplay.search_games import SearchGame
from alphago.workers.launch import open_pool
from alphago.workers.pool import Pool


def play_games(payload: tuple[Config, Searcher], numbers: range) -> GameTable:
    """Play these games in step. Each depends only on the payload and on its own number."""
    config, searcher = payload

    def begin(number: int) -> Searching[GameTable]:
        random = np.random.default_rng([config.seed, number])
        game = Game(config.size, config.komi + round(random.normal(0, config.zero.komi_spread)))
        return SearchGame(game, searcher, config.zero, random).play(number)

    return GameTable.join(run_in_step([begin(number) for number in numbers]))


def play(
    run: Run, games: int | None = None, workers: int | None = None, ray: str | None = None
) -> dict[str, Any]:
    """Fill `RUN/search` up to `games`, by default enough for one more generation."""
    if games is None:
        seen = max((generation.games for generation in Generations(run).all()), default=0)
        games = seen + run.config.zero.games
    if ray is None and (evaluator := best_searcher(run).evaluator):
        say(f"search: the networks run in {evaluator.path}")
    before = run.summary("search")
    with open_pool(workers, ray) as pool:
        summary = play_on(pool, run, games)
    if summary == before:
        say("search: done already. Raise --games to go on.")
    return summary


def play_on(pool: Pool, run: Run, games: int) -> dict[str, Any]:
    """The same, on a pool that is already open. Returns the stage's summary."""
    payload = run.config, best_searcher(run)
    run.begin("search")
    job = Job(run.folder("search"), "search", games, minutes=0, chunk=run.config.zero.in_step)
    summary = {"games": job.run(pool, play_games, payload)}
    run.finish("search", summary)
    return summary


def best_searcher(run: Run) -> Searcher:
    """The best generation, or else the supervised networks, with rollouts only for want of values.

    Raises AlphaGoError, with the command that makes them, if a supervised run has too few.
    """
    has_not_begun = run.config.method == "zero" and not (run.folder("zero") / WEIGHTS).exists()
    return Searcher.in_run(run.config, first_generation(run) if has_not_begun else source_of(run))
