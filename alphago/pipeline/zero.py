"""The Zero loop: the best network plays, the learner trains, and the new generation is judged."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from importlib import import_module
from typing import Any

import torch
from torch.utils.tensorboard import SummaryWriter

from alphago.arena.ratings import Rating
from alphago.console import say
from alphago.networks.lineage import Generation, Lineage
from alphago.pipeline.generations import judge, ratings
from alphago.run.folder import Run
from alphago.workers.pool import open_pool


def run_loop(run: Run, workers: int | None = None, ray: str | None = None) -> dict[str, Any]:
    """Make generations, from where the run stopped to the end of its budget. Returns a summary."""
    selfplay, train = import_module("alphago.selfplay.search"), import_module("alphago.train.zero")
    settings, lineage = run.config.zero, Lineage(run)
    experts = train.read_experts(run)
    with (
        run.working_on("zero"),
        open_pool(workers, ray) as pool,
        train.training_process(run.config.device) as process,
    ):
        if ray is None:
            torch.set_num_threads(pool.workers)
        latest = lineage.begin()
        if settings.spent(latest.number, latest.seconds) >= 1:
            say("zero: done already. Raise its generations or minutes to go on.")
        while _awaits_judging(latest) or settings.spent(latest.number, latest.seconds) < 1:
            if not _awaits_judging(latest):
                started = time.monotonic()
                selfplay.play_on(pool, run, latest.games + settings.games)
                latest = train.breed(run, latest, experts, process, started)
            started, generations = time.monotonic(), lineage.generations()
            latest = judge(pool, run, generations)
            latest = lineage.keep(
                replace(latest, seconds=latest.seconds + time.monotonic() - started)
            )
            _report(lineage, [*generations[:-1], latest])
        elos = {str(number): elo.elo for number, elo in ratings(lineage.generations()).items()}
        summary = latest.summary() | {"elo": elos}
        run.finish("zero", summary)
    return summary


def _awaits_judging(generation: Generation) -> bool:
    return generation.best != generation.number and not generation.match


def _report(lineage: Lineage, generations: Sequence[Generation]) -> None:
    """Say a line, and draw the curves afresh, since each match revises the earlier ratings."""
    latest, rated = generations[-1], ratings(generations)
    for outdated in lineage.folder.glob("logs/events.out.tfevents.*"):
        outdated.unlink()
    with SummaryWriter(lineage.folder / "logs", purge_step=0) as log:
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
