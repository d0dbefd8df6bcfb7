"""Opening the kind of pool that `--workers` and `--ray` ask for."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from alphago.workers.local import LocalPool
from alphago.workers.pool import Pool, cores


@contextmanager
def open_pool(workers: int | None = None, ray: str | None = None) -> Iterator[Pool]:
    """Open a pool on this machine, or on the Ray cluster at the address `ray`.

    There is a worker for each core unless `workers` is given. One local worker is this process.
    """
    pool: Pool
    if ray is not None:
        from alphago.workers.cluster import ClusterPool

        pool = ClusterPool(ray, workers)
    elif (workers := workers or cores()) > 1:
        pool = LocalPool(workers)
    else:
        pool = Pool()
    with closing(pool):
        yield pool
