"""How well self-play feeds a GPU, or the stand-in for one."""

import os
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np

from alphago.core import SearchGame, encode
from alphago.datasets.positions import Positions
from alphago.datasets.table import GameTable
from alphago.go.game import Game
from alphago.networks.backends import open_evaluator
from alphago.networks.devices import STAND_IN
from alphago.networks.leaf_queue import queue_of
from alphago.networks.weights import Weights
from alphago.run.config import Config
from alphago.run.folder import Run
from alphago.run.zero_config import ZeroConfig
from alphago.search.games_in_step import play_in_step
from alphago.search.searcher import Searcher
from alphago.selfplay import search, value
from alphago.study.bench.playing import Workload, per_second
from alphago.study.bench.table import Measurement, Rounds
from alphago.train.opponents import OpponentPool
from alphago.train.task import Share
from alphago.workers.launch import open_pool
from alphago.workers.local import Background, Seat
from alphago.workers.pool import BATCHES_IN_PLAY, TASKS_A_CORE, Pool

GAMES_A_SECOND = 8192
"""Of `--seconds`, in each job whose batches are counted."""


def batch_fill(workload: Workload, rounds: Rounds) -> list[Measurement]:
    """Whole jobs on one core, from their first batch to their last straggler."""
    games, usual = max(int(GAMES_A_SECOND * rounds.seconds), 1), Config(size=workload.size)
    reinforce = usual.reinforce.model_copy(update={"batch": 2 * games, "playouts": 0})
    changes = {"device": STAND_IN, "method": "zero", "zero": ZeroConfig(visits=3)}
    config = usual.model_copy(update=changes | {"reinforce": reinforce})
    one = workload.weights
    other = Weights(replace(one.description, step=-1), one.tensors)
    jobs: dict[str, Callable[[Pool, Path], object]] = {
        "search self-play": lambda pool, path: search.play_on(
            pool, Run(path, config), games // 2 + 1
        ),
        "value self-play": lambda pool, path: value.play_on(
            pool, value.Recipe(config, one, other), path, 4 * games
        ),
        "REINFORCE": lambda pool, path: OpponentPool(config, path, pool, other).play_pool(
            one, 0, Share()
        ),
    }
    rows = []
    for name, job in jobs.items():
        with TemporaryDirectory() as folder, open_pool(1, None, STAND_IN) as pool:
            job(pool, Path(folder))
            ((_, (leaves, batches)),) = pool.map(_counts, [STAND_IN])
        share, unit = 100 * leaves / batches / config.gpu_batch, f"% of {config.gpu_batch}"
        rows.append(Measurement(f"Stand-in GPU: fill in {name}", workload.size, share, unit))
    return rows


def _counts(device: str) -> tuple[int, int]:
    return queue_of(device).leaves, queue_of(device).batches


@dataclass(frozen=True)
class _Trial:
    config: Config
    weights: Weights
    games: GameTable
    cores: int
    seconds: float


def leaves_fed(
    workload: Workload,
    rounds: Rounds,
    device: str = STAND_IN,
    cores: int = 1,
    weights: Weights | None = None,
) -> Measurement:
    """Search self-play from positions all through a game, beside the lower of its two limits."""
    config = Config(size=workload.size).model_copy(update={"device": device})
    trial = _Trial(config, weights or workload.weights, workload.games, cores, 2 * rounds.seconds)
    with closing(Background(_feed, trial, Seat())) as process:
        leaves, planes, network = process.result()
    name, limit = min(("planes", cores * planes), ("network", network), key=lambda pair: pair[1])
    if device == STAND_IN:
        name, limit = "planes", planes
    title = (
        "Stand-in GPU: fed by one core" if device == STAND_IN else f"Search self-play on {device}"
    )
    share = leaves / limit
    return Measurement(title, workload.size, leaves, "leaves/s", name, limit, share, share, share)


def _feed(trial: _Trial) -> tuple[float, float, float]:
    """Leaves, one core's bare planes, and the bare network's positions, a second."""
    config, threads = trial.config, TASKS_A_CORE * trial.cores
    if trial.cores == 1 and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    positions, slots = (
        Positions(trial.games),
        max(BATCHES_IN_PLAY * config.gpu_batch // threads, config.zero.in_step),
    )
    starts = positions.draw(np.random.default_rng(0).integers(len(positions), size=2048)).positions
    upright, parts = np.zeros(len(starts), np.uint8), [starts[i::16] for i in range(16)]

    def planes() -> float:
        return per_second(lambda: sum(len(encode(p, upright[: len(p)])[1]) for p in parts))

    bare = [planes() for _ in range(9)]
    evaluator, queue = open_evaluator(trial.weights, config.size, config), queue_of(config.device)
    model = Searcher.in_run(config, trial.weights).new_tree(Game(config.size), 0)
    inputs, recipe = encode(starts, upright), search.recipe_of(config)
    network = max(per_second(lambda: len(evaluator(*inputs).values)) for _ in range(6))

    def play(first: int) -> None:
        while True:
            numbers = range(first, first := first + 2 * slots)
            games = [SearchGame(starts[n % len(starts)], model, recipe, n) for n in numbers]
            play_in_step(games, [evaluator], slots)

    for thread in range(threads):
        Thread(target=play, args=[thread * slots], daemon=True).start()
    time.sleep(trial.seconds)

    def leaves() -> int:
        before = queue.leaves
        time.sleep(trial.seconds)
        return queue.leaves - before

    return per_second(leaves), median(bare), network
