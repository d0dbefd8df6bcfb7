"""Opening the kind of pool that `--workers` and `--ray` ask for."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from alphago.networks.devices import gpus_for
from alphago.workers.local import LocalPool, Seat
from alphago.workers.pool import TASKS_A_CORE, Pool, cores


@contextmanager
def open_pool(
    workers: int | None = None,
    ray: str | None = None,
    device: str = "cpu",
    tasks_a_core: int = TASKS_A_CORE,
) -> Iterator[Pool]:
    """Open a pool on this machine, or on the Ray cluster at the address `ray`.

    It keeps every core busy, or `workers` of them. Where `device` means GPUs, the cores are shared
    out among one process for each. Otherwise one local worker is this process.
    """
    pool: Pool
    if ray is not None:
        from alphago.workers.cluster import ClusterPool

        pool = ClusterPool(ray, workers, 0 if device == "cpu" else tasks_a_core)
    else:
        workers = workers or max(cores() // int(os.environ.get("LOCAL_WORLD_SIZE", 1)), 1)
        if gpus := gpus_for(device)[:workers]:
            pool = LocalPool([Seat(tasks_a_core * (workers // len(gpus)), gpu) for gpu in gpus])
        else:
            pool = LocalPool([Seat()] * workers) if workers > 1 else Pool()
    with closing(pool):
        yield pool
