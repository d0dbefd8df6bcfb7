"""Search games: the run's best networks play themselves, and `RUN/search` keeps the searches.

`core/games/search_game.cpp` plays a game, move by move.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from alphago.console import say
from alphago.core import Plan, SearchGame, SearchRecipe
from alphago.datasets.actions import unpack
from alphago.datasets.index import Index
from alphago.datasets.positions import Positions
from alphago.datasets.table import GameTable
from alphago.go.game import Game
from alphago.networks.backends import open_evaluator
from alphago.networks.sources import Source, source_of
from alphago.networks.starting import first_generation
from alphago.networks.weights import Weights, read_weights
from alphago.run.config import Config
from alphago.run.folder import Run
from alphago.run.generations import Generation, Generations, generation_zero
from alphago.run.stages import WEIGHTS
from alphago.search.games_in_step import play_in_step
from alphago.search.searcher import Searcher
from alphago.selfplay.job import ENDLESS, Job
from alphago.selfplay.starts import Start, Starter, table_from
from alphago.selfplay.surprises import is_replay, surprises
from alphago.workers.launch import open_pool
from alphago.workers.pool import Pool, Shared


@dataclass(frozen=True)
class Champion:
    """Who plays. Networks that are no generation have the number -1."""

    config: Config
    searcher: Searcher
    generation: int
    starter: Shared[Starter]
    salt: int = 0
    """Keeps a run that resumes another from playing its games again."""
    surprises: Positions | None = None

    def start(self, number: int, random: np.random.Generator) -> Start:
        if self.surprises and is_replay(number, self.config.zero.surprise_starts):
            return self.starter.get().draw_from(self.surprises, random)
        return self.starter.get().draw(random)


def recipe_of(config: Config) -> SearchRecipe:
    settings = config.zero
    gumbel = Plan(settings.visits, 0, settings.gumbel_moves, settings.gumbel_scale)
    return SearchRecipe(
        gumbel if settings.root == "gumbel" else Plan(settings.visits, settings.noise),
        Plan(settings.brief_visits),
        opening_moves=int(np.ceil(settings.opening * config.size**2)),
        **settings.model_dump(include={"full_share", "resign", "play_on", "focus"}),
    )


def play_games(champion: Champion, numbers: range, slots: int = 32) -> GameTable:
    """Each game depends only on the champion and on its own number."""
    config, settings, searcher = champion.config, champion.config.zero, champion.searcher
    model, recipe, games = searcher.new_tree(Game(config.size), 0), recipe_of(config), []
    starts = []
    for number in numbers:
        random = np.random.default_rng([config.seed, number, champion.salt])
        starts.append(start := champion.start(number, random))
        start.position.komi += round(random.normal(0, settings.komi_spread))
        games.append(SearchGame(start.position, model, recipe, int(random.integers(2**63))))
    assert searcher.evaluator
    play_in_step(games, [searcher.evaluator], slots)

    values = []
    for game in games:
        result = np.sign(game.position().score())
        returns = np.array(td_returns(game.root_values().tolist(), result, settings.td_lambda))
        values.append(returns[game.plies()] * unpack(game.actions())[0][game.plies()])
    targets = np.concatenate([game.targets() for game in games], dtype=np.float16)
    return table_from(
        starts,
        games,
        key=np.array(numbers, np.uint64),
        kept=np.array([len(each) for each in values], np.int32),
        plies=np.concatenate(
            [game.plies() + start.moves for start, game in zip(starts, games, strict=True)]
        ),
        targets=targets.reshape(-1, config.size**2 + 1),
        values=np.concatenate(values, dtype=np.float16),
        would_resign=np.array([game.would_resign for game in games], np.int8),
        generation=np.full(len(games), champion.generation, np.int32),
    )


def td_returns(root_values: Sequence[float], result: float, td_lambda: float) -> list[float]:
    """TD(λ): each ply's own Q, with weight 1 − λ, and the next ply's return, with weight λ."""
    backwards = [result]
    for q in reversed(root_values):
        backwards.append((1 - td_lambda) * q + td_lambda * backwards[-1])
    return backwards[:0:-1]


def play(
    run: Run, games: int | None = None, workers: int | None = None, ray: str | None = None
) -> dict[str, Any]:
    """Fill `RUN/search` up to `games`, by default enough for one more generation."""
    latest = Generations(run).latest()
    if games is None:
        games = (latest.games if latest else 0) + run.config.zero.games
    if ray is None:
        player, _ = _best_player(run, latest)
        if evaluator := Searcher.in_run(run.config, player).evaluator:
            say(f"search: the networks run in {evaluator.path}")
    before = run.summary("search")
    with open_pool(workers, ray, run.config.device) as pool:
        summary = play_on(pool, run, games)
    if summary == before:
        say("search: done already. Raise --games to go on.")
    return summary


def play_on(
    pool: Pool, run: Run, games: int, starter: Shared[Starter] | None = None
) -> dict[str, Any]:
    """The same, on a pool that is already open, and all with the weights that are best now."""
    champion = champion_of(run, starter or starter_on(pool, run))
    return _run_job(pool, run, games, "search", lambda: champion, lambda: True)


def starter_on(pool: Pool, run: Run) -> Shared[Starter]:
    """Its expert games travel to each worker once, however many generations follow."""
    return pool.share(Starter.of(run, run.config.zero))


def follow(
    pool: Pool,
    run: Run,
    games: int | None = None,
    title: str = "search",
    is_wanted: Callable[[], bool] = lambda: True,
) -> dict[str, Any]:
    """Play with each new generation as it appears, until the loop's budget is spent."""
    generations, starter = Generations(run), starter_on(pool, run)
    champion_for = lru_cache(maxsize=1)(lambda _: champion_of(run, starter))

    def champion() -> Champion:
        latest = generations.latest()
        return champion_for(latest.best if latest else None)

    def goes_on() -> bool:
        latest = generations.latest()
        return is_wanted() and not (latest and latest.spent(run.config.zero) >= 1)

    if not goes_on():
        say("search: the loop is done already. Raise zero.generations or zero.minutes to go on.")
    return _run_job(pool, run, games or ENDLESS, title, champion, goes_on)


def _run_job(
    pool: Pool,
    run: Run,
    games: int,
    title: str,
    champion: Callable[[], Champion],
    is_wanted: Callable[[], bool],
) -> dict[str, Any]:
    champion()
    run.begin("search")
    slots = pool.slots(run.config.zero.in_step, run.config.gpu_batch)
    job = Job(run.folder("search"), title, games, minutes=0, chunk=slots, slots=slots)
    summary = {"games": job.run(pool, play_games, champion, is_wanted)}
    run.finish("search", summary)
    return summary


def champion_of(run: Run, starter: Shared[Starter] | None = None) -> Champion:
    """The best generation, or else the supervised networks.

    Raises AlphaGoError, with the command that makes them, if a supervised run has too few.
    """
    config, generations = run.config, Generations(run)
    latest = generations.latest()
    player, number = _best_player(run, latest)
    misjudged = None
    if latest and isinstance(player, Weights):
        misjudged = _surprises_for(player, run, latest.games)
    starter = starter or Shared(Starter(config.size, config.komi, config.zero))
    first = generations.get(0) or generation_zero(run)
    searcher = Searcher.in_run(config, player)
    return Champion(config, searcher, number, starter, first.steps, misjudged)


def _best_player(run: Run, latest: Generation | None) -> tuple[Source | Weights, int]:
    """With the number of its generation."""
    if latest:
        return read_weights(Generations(run).weights(latest.best)), latest.best
    if run.config.method == "zero" and not (run.folder("zero") / WEIGHTS).exists():
        return first_generation(run), 0
    return source_of(run), -1


def _surprises_for(weights: Weights, run: Run, games: int) -> Positions | None:
    """From the last generation's worth of the first so many games, unless those were deleted."""
    config, settings = run.config, run.config.zero
    if not (settings.surprise_starts and 0 < games <= (index := Index(run.folder("search"))).games):
        return None
    latest = index.read([range(max(games - settings.games, 0), games)])
    fresh = latest.where(~is_replay(latest.key, settings.surprise_starts))
    return surprises(fresh, open_evaluator(weights, config.size, config))
