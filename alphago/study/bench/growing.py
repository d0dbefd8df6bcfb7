"""The Zero loop: whether it keeps the cores busy, and whether it slows down as a run grows."""

import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from alphago.datasets.index import Shard
from alphago.datasets.shards import write_shard
from alphago.datasets.table import GameTable
from alphago.run.folder import Run
from alphago.run.generations import Generation, Generations
from alphago.selfplay.search import champion_of, play_games
from alphago.study.bench.table import Measurement, Rounds
from alphago.train.zero import begin
from alphago.workers.pool import cores

GENERATIONS = (200, 2000)
CHUNKS = (5000, 50_000)
_SIZE, _GAMES = 5, 8
_BARE = ("device=cpu", "tournament.games=0")
_SMALL = (*_BARE, "network.blocks=1", "network.channels=16", "zero.visits=8")
_PARENT = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
_TICKS = Path("/proc/stat")


def busy_share(rounds: Rounds) -> list[Measurement]:
    """Of all the cores, from the first generation to the last. Only Linux tells."""
    if not _TICKS.exists():
        return []
    with TemporaryDirectory() as folder:
        small = "network.blocks=2", "zero.games=8", "zero.in_step=2", "zero.match_games=2"
        budget = "zero.minutes=0", f"zero.generations={2 + round(3 * rounds.seconds)}"
        run = Run.open(folder, "zero-9x9", [*_BARE, "zero.follow=true", *small, *budget])
        run.save()
        with ThreadPoolExecutor() as beside:
            loop, ticks = beside.submit(_command, "pipeline", folder), []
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

        def cost(run: Run) -> tuple[float, float]:
            before = Generations(run).latest() or Generation()
            more = f"--set=zero.generations={before.number + 4}"
            _, megabytes = _command("pipeline", str(run.path), more, "--workers=1")
            first, *_, last = Generations(run).recent(4)
            return (last.seconds - first.seconds) / 3, megabytes

        return _compared(rounds, "A generation", GENERATIONS, runs, cost)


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

        def cost(run: Run) -> tuple[float, float]:
            return _command("selfplay", "search", str(run.path), "--games=1")

        return _compared(rounds, "A start, by chunks played", CHUNKS, runs, cost)


def _command(*arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a command. A small parent keeps ours out of those."""
    command = [sys.executable, "-c", _PARENT, sys.executable, "-m", "alphago", *arguments]
    started = time.perf_counter()
    peak = subprocess.run(command, capture_output=True, check=True).stdout.split()[-1]
    return time.perf_counter() - started, int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


def _compared(
    rounds: Rounds,
    what: str,
    ages: tuple[int, int],
    runs: list[Run],
    cost: Callable[[Run], tuple[float, float]],
) -> list[Measurement]:
    costs = np.array([[cost(run) for run in runs] for _ in range(rounds.count)])
    title, against = f"{what}, at {ages[1]:,}", f"at {ages[0]:,}"
    return [
        rounds.compare(title, _SIZE, unit, old.item, against, young.item)
        for unit, (young, old) in zip(("s", "MB"), costs.T, strict=True)
    ]
