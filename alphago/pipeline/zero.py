"""The Zero loop: the best network plays, the learner trains, and the new generation is judged.

They take turns, which a seed reproduces, or they follow each other, so that nobody waits.
"""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import timedelta
from typing import Any

from alphago.arena.ratings import Rating
from alphago.console import say
from alphago.datasets.index import Index
from alphago.networks.threads import torch_on_threads
from alphago.pipeline.rating import judge, rate_older_generations
from alphago.run.folder import Run
from alphago.run.generations import Generation, Generations
from alphago.run.settings import flatten
from alphago.selfplay.search import follow, play_on, starter_on
from alphago.train.logs import Log, open_log
from alphago.train.processes import training_process
from alphago.train.zero import begin, read_experts, train_generation
from alphago.workers.launch import open_pool
from alphago.workers.local import Background, Seat
from alphago.workers.pool import Pool

_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_BEFORE_A_HINT = 60


def run_loop(run: Run, workers: int | None = None, ray: str | None = None) -> dict[str, Any]:
    """Make generations, from where the run stopped to the end of its budget. Returns a summary."""
    with open_pool(workers, ray, run.config.device) as pool:
        choice = run.config.zero.follow
        if choice is False or (choice == "auto" and not pool.gpus and ray is None):
            with torch_on_threads(None if ray else workers):
                starter = starter_on(pool, run)
                return _make_generations(run, pool, lambda n: play_on(pool, run, n, starter))
        read_experts(run)
        with run.working_on("zero"):
            begin(run)
        seat = Seat(is_held_to_one_thread=ray is None)
        with closing(Background(follow_games, run, seat)) as trainer:
            follow(pool, run, title="", is_wanted=lambda: not trainer.is_done())
            return trainer.result()


def follow_games(run: Run) -> dict[str, Any]:
    """Make a generation whenever others have played enough new games, until the budget is spent."""

    def wait_for(games: int) -> None:
        hint = time.monotonic() + _SECONDS_BEFORE_A_HINT
        while (held := Index(run.folder("search")).games) < games:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            if time.monotonic() > hint:
                command = f"{run.command('search')} --follow"
                say(f"zero: {held:,} of {games:,} games. They come from: {command}")
                hint += 10 * _SECONDS_BEFORE_A_HINT

    return _make_generations(run, Pool(), wait_for)


def _make_generations(run: Run, pool: Pool, get_games: Callable[[int], object]) -> dict[str, Any]:
    """`get_games` returns once the run holds so many. The matches are played on `pool`."""
    settings, stored, experts = run.config.zero, Generations(run), read_experts(run)
    with ExitStack() as stack:
        process = stack.enter_context(training_process(run.config.device))
        if process.leads:
            stack.enter_context(run.working_on("zero"))
            latest = begin(run)
            rate_older_generations(stored)
            log = stack.enter_context(open_log(stored.folder / "logs", latest.number + 1))
            log.settings(flatten(run.config.model_dump()), "generation/loss", "generation/elo")
            if latest.spent(settings) >= 1:
                say("zero: done already. Raise its generations, minutes or core_hours to go on.")
        counted = pool.core_seconds()
        while True:
            if process.leads and _awaits_judging(latest):
                started = time.monotonic()
                latest, rating = judge(pool, run)
                before, counted = counted, pool.core_seconds()
                latest = replace(latest, core_seconds=latest.core_seconds + counted - before)
                latest = stored.keep(
                    replace(latest, seconds=latest.seconds + time.monotonic() - started)
                )
                _report(log, latest, rating)
            latest = (
                stored.get(int(process.broadcast(latest.number if process.leads else 0)))
                or Generation()
            )
            if latest.spent(settings) >= 1:
                break
            started = time.monotonic()
            get_games(latest.games + settings.games)
            latest = train_generation(run, latest, experts, process, started)
        if not process.leads:
            return {}
        elos = {str(g.number): g.elo for g in stored.all() if g.elo is not None}
        summary = latest.summary() | {"elo": {"0": 0.0} | elos if elos else {}}
        run.finish("zero", summary)
    return summary


def _awaits_judging(generation: Generation) -> bool:
    return generation.best != generation.number and not generation.match


def _report(log: Log, generation: Generation, rating: Rating | None) -> None:
    figures = (
        generation.figures | {"best": generation.best} | ({"elo": rating.elo} if rating else {})
    )
    log.figures("generation", figures, generation.number)
    log.figures(
        "throughput", {"games_a_second": generation.games / generation.seconds}, generation.number
    )
    say(_line(generation, rating))


def _line(generation: Generation, rating: Rating | None) -> str:
    figures = generation.figures
    parts = [
        f"generation {generation.number}: {timedelta(seconds=round(generation.seconds))}",
        f"{generation.games:,} games",
        f"{figures['moves']:.0f} moves",
        f"Black wins {figures['black_wins']:.0%}",
    ]
    if generation.core_seconds >= 360:
        parts.append(f"{generation.core_seconds / 3600:.1f} core-hours")
    if rating:
        parts.append(f"Elo {rating.elo:.0f} ± {rating.high - rating.elo:.0f}")
    if generation.best != generation.number:
        parts.append(f"fails the gate: {generation.best} is still the best")
    return "  ".join(parts)
