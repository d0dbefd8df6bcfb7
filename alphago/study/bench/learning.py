"""The speed of building a dataset and of feeding it to training, and the cost of the tuned path."""

import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np

from alphago.datasets.positions import Positions
from alphago.datasets.shards import read_dataset, write_shard
from alphago.networks.backends import open_evaluator
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.sources import find_source
from alphago.networks.weights import read_weights
from alphago.pipeline.stages import run_stage
from alphago.run.config import DeviceOptions
from alphago.run.config_files import shipped
from alphago.run.folder import Run
from alphago.study.bench.playing import Workload
from alphago.study.bench.table import Measurement, Rounds
from alphago.study.evaluate import commonest_size
from alphago.workers.pool import cores

POINTS_FOR_AGREEMENT = 500_000


def waiting_for_data(workload: Workload, rounds: Rounds) -> Measurement:
    """Trains the measured policy a little further, in a run that is thrown away."""
    with TemporaryDirectory() as folder:
        start = find_source(workload.source, workload.size).path("policy")
        minutes = rounds.count * rounds.seconds / 60
        settings = [f"size={workload.size}", "device=cpu", f"policy.start={start}"]
        run = Run.open(
            folder, None, [*settings, f"policy.minutes={minutes}", "policy.checkpoints=1"]
        )
        write_shard(run.folder("data") / "games.h5", workload.games)
        summary = run_stage(run, "policy")
    share = 100 * summary["waiting"] / summary["seconds"]
    return Measurement("Training: waiting for data", workload.size, share, "% of a step")


def on_real_games(source: str | None, archives: Sequence[Path]) -> list[Measurement]:
    """Two rows for each archive, or for the games that ship with alphago."""
    rows = []
    for archive in archives or sorted(shipped("data").glob("sample*")):
        size = commonest_size([archive])
        with TemporaryDirectory() as folder:
            run, started = Run.open(folder, None, [f"size={size}"]), time.perf_counter()
            games = run_stage(run, "data", sources=[archive])["games"]
            seconds = time.perf_counter() - started
            positions = Positions(read_dataset(run.folder("data")))
        rows.append(_agreement_lost(source, positions))
        rows.append(
            Measurement(f"data build, {cores()} cores", size, seconds, f"s for {games:,} games")
        )
    return rows


def _agreement_lost(source: str | None, positions: Positions) -> Measurement:
    size = positions.table.size
    weights = read_weights(find_source(source, size).path("policy"))
    indices = positions.spread(POINTS_FOR_AGREEMENT // size**2)
    samples = list(positions.in_batches(indices, 32))

    def agreement(precision: Literal["fp32", "auto"]) -> float:
        evaluator = open_evaluator(weights, size, DeviceOptions(device="cpu", precision=precision))
        best = [
            evaluate_positions(evaluator, s.positions).logits[:, :-1].argmax(1) for s in samples
        ]
        return 100 * float(
            np.mean(np.concatenate(best) == np.concatenate([s.moves() for s in samples]))
        )

    lost = agreement("fp32") - agreement("auto")
    return Measurement(
        "Top-1 lost against fp32", size, lost, f"points on {len(indices):,} positions"
    )
