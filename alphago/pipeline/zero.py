"""The Zero loop: the best network plays, the learner trains, and the new generation is judged."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from alphago.arena.ratings import Rating
from alphago.console import say
from alphago.pipeline.rating import judge, ratings
from alphago.run.folder import Run
from alphago.run.generations import Generation, Generations
from alphago.selfplay.search import play_on
from alphago.train.processes import training_process
from alphago.train.zero import begin, read_experts, train_generation
from alphago.workers.launch import open_pool


def run_loop(run: Run, workers: int | None = None, ray: str | None = None) -> dict[str, Any]:
    """Make generations, from where the run stopped to the end of its budget. Returns a summary."""
    settings, stored = run.config.zero, Generations(run)
    experts = read_experts(run)
    with (
        run.working_on("zero"),
        open_pool(workers, ray) as pool,
        training_process(run.config.device) as process,
    ):
        if ray is None:
            torch.set_num_threads(pool.workers)
        latest = begin(run)
        if settings.spent(latest.number, latest.seconds) >= 1:
            say("zero: done already. Raise its generations or minutes to go on.")
        while _awaits_judging(latest) or settings.spent(latest.number, latest.seconds) < 1:
            if not _awaits_judging(latest):
                started = time.monotonic()
                play_on(pool, run, latest.games + settings.games)
                latest = train_generation(run, latest, experts, process, started)
            started, generations = time.monotonic(), stored.all()
            latest = judge(pool, run, generations)
            latest = stored.keep(
                replace(latest, seconds=latest.seconds + time.monotonic() - started)
            )
            _report(stored, [*generations[:-1], latest])
        elos = {str(number): elo.elo for number, elo in ratings(stored.all()).items()}
        summary = latest.summary() | {"elo": elos}
        run.finish("zero", summary)
    return summary


def _awaits_judging(generation: Generation) -> bool:
    return generation.best != generation.number and not generation.match


def _report(stored: Generations, generations: Sequence[Generation]) -> None:
    """Say a line, and draw the curves afresh, since each match revises the earlier ratings."""
    latest, rated = generations[-1], ratings(generations)
    for outdated in stored.folder.glob("logs/events.out.tfevents.*"):
        outdated.unlink()
    with SummaryWriter(stored.folder / "logs", purge_step=0) as log:
        for generation in generations:
            figures = generation.figures | {"best": generation.best}
            if generation.number in rated:
                figures["elo"] = rated[generation.number].elo
            for name, figure in figures.items():
                log.add_scalar(f"generation/{name}", figure, generation.number)
    say(_line(latest, rated.get(latest.number)))


def _line(generation: Generation, rating: Rating | None) -> str:
    figures = generation.figures
    parts = [
        f"generation {generation.number}: {timedelta(seconds=round(generation.seconds))}",
        f"{generation.games:,} games",
        f"{figures['moves']:.0f} moves",
        f"Black wins {figures['black_wins']:.0%}",
    ]
    if rating:
        parts.append(f"Elo {rating.elo:.0f} ± {rating.high - rating.elo:.0f}")
    if generation.best != generation.number:
        parts.append(f"fails the gate: {generation.best} is still the best")
    return "  ".join(parts)
