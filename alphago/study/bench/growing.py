"""The Zero loop: whether it keeps the cores busy, and whether it slows down as a run grows."""

import os
import sys
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from alphago.datasets.index import Shard
from alphago.datasets.shards import write_shard
from alphago.datasets.table import GameTable
from alphago.pipeline.zero import run_loop
from alphago.run.folder import Run
from alphago.run.generations import Generations
from alphago.selfplay.search import champion_of, play_games
from alphago.study.bench.table import Measurement, Rounds
from alphago.train.zero import begin
from alphago.workers.pool import cores

GENERATIONS = (200, 2000)
CHUNKS = (5000, 50_000)
_SIZE, _GAMES = 5, 8
_SMALL = ("device=cpu", "network.blocks=1", "network.channels=16", "zero.visits=8")
_TICKS = Path("/proc/stat")


def busy_share(rounds: Rounds) -> list[Measurement]:
    """Of all the cores, from the first generation to the last. Only Linux tells."""
    if not _TICKS.exists():
        return []
    with TemporaryDirectory() as folder, ThreadPoolExecutor() as beside:
        small = "network.blocks=2", "zero.games=8", "zero.in_step=2", "zero.match_games=2"
        budget = "zero.minutes=0", f"zero.generations={2 + round(6 * rounds.seconds)}"
        run = Run.open(folder, "zero-9x9", ["device=cpu", "zero.follow=true", *small, *budget])
        loop, ticks = beside.submit(run_loop, run), []
        for number in (1, run.config.zero.generations):
            while not (Generations(run).get(number) or loop.done()):
                time.sleep(0.02)
            ticks.append(np.array(_TICKS.read_text().split()[1:8], float))
        loop.result()
    spent = ticks[1] - ticks[0]
    share = 100 * (1 - spent[3:5].sum() / max(spent.sum(), 1))
    return [Measurement("Zero loop that follows: busy", 9, share, f"% of {cores()} cores")]


def cost_of_a_generation(rounds: Rounds) -> list[Measurement]:
    """The earlier generations and their games are copies of the first."""
    with TemporaryDirectory() as young, TemporaryDirectory() as old:
        runs = [_aged(folder, age) for folder, age in zip((young, old), GENERATIONS, strict=True)]

        def seconds(run: Run) -> float:
            latest = Generations(run).latest()
            assert latest
            zero = run.config.zero.model_copy(update={"generations": latest.number + 3})
            summary = run_loop(replace(run, config=run.config.model_copy(update={"zero": zero})), 1)
            return float(summary["seconds"] - latest.seconds) / 3

        def megabytes(run: Run) -> float:
            tracemalloc.start()
            try:
                seconds(run)
                return tracemalloc.get_traced_memory()[1] / 1e6
            finally:
                tracemalloc.stop()

        seconds(runs[0])
        return _compared(rounds, "A generation", GENERATIONS, runs, {"s": seconds, "MB": megabytes})


def _aged(folder: str, age: int) -> Run:
    budget = "zero.minutes=0", "zero.generations=1", f"zero.games={_GAMES}"
    run = Run.open(folder, "zero-9x9", [f"size={_SIZE}", *_SMALL, *budget])
    stored, first = Generations(run), begin(run)
    games = GameTable.join([play_games(champion_of(run), range(_GAMES))] * 64)
    for start in range(0, age * _GAMES, len(games)):
        part = games.where(np.arange(len(games)) < age * _GAMES - start)
        write_shard(run.folder("search") / Shard(start, start + len(part), 0).name, part)
    for number in range(1, age + 1):
        stored.weights(number).parent.mkdir()
        stored.weights(number).hardlink_to(stored.weights(0))
        match = [(number, max(number - back, 0), float(back % 2)) for back in (2, 5, 15)] * 4
        stored.record(
            replace(first, number=number, best=number, games=number * _GAMES, match=match, elo=1)
        )
    return run


def cost_of_a_start(rounds: Rounds) -> list[Measurement]:
    """A whole `selfplay search` that finds its games played.

    The folders have the names and sizes that merging leaves of chunks of 32 games and 300 kB.
    """
    with TemporaryDirectory() as young, TemporaryDirectory() as old:
        runs = [Run.open(f, "zero-9x9", [f"size={_SIZE}", *_SMALL]) for f in (young, old)]
        for run, chunks in zip(runs, CHUNKS, strict=True):
            begin(run)
            run.folder("search").mkdir()
            for first in range(0, chunks - chunks % 64, 64):
                with (run.folder("search") / Shard(32 * first, 32 * (first + 64), 0).name).open(
                    "wb"
                ) as file:
                    file.truncate(64 * 300_000)

        def start(run: Run) -> tuple[float, float]:
            command = [
                sys.executable,
                "-m",
                "alphago",
                "selfplay",
                "search",
                str(run.path),
                "--games=1",
            ]
            quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
            started = time.perf_counter()
            _, status, usage = os.wait4(
                os.posix_spawn(command[0], command, os.environ, file_actions=quiet), 0
            )
            assert status == 0
            return time.perf_counter() - started, usage.ru_maxrss / (
                1e6 if sys.platform == "darwin" else 1e3
            )

        costs = {"s": lambda run: start(run)[0], "MB": lambda run: start(run)[1]}
        return _compared(rounds, "A start, by chunks played", CHUNKS, runs, costs)


def _compared(
    rounds: Rounds,
    what: str,
    ages: tuple[int, int],
    runs: list[Run],
    costs: dict[str, Callable[[Run], float]],
) -> list[Measurement]:
    def rate(cost: Callable[[Run], float], run: Run) -> Callable[[int], float]:
        return lambda _: cost(run)

    return [
        rounds.compare(
            f"{what}, at {ages[1]:,}",
            _SIZE,
            unit,
            rate(cost, runs[1]),
            f"at {ages[0]:,}",
            rate(cost, runs[0]),
        )
        for unit, cost in costs.items()
    ]
