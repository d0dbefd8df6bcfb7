"""The one interface to this process, to processes on this machine, and to a Ray cluster."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from alphago.workers.sharing import Shared

__all__ = ["ATTEMPTS", "BATCHES_IN_PLAY", "ONE_THREAD", "TASKS_A_CORE", "Pool", "Shared", "cores"]

T = TypeVar("T")
R = TypeVar("R")

ATTEMPTS = 3
"""A task that has lost its worker this many times stops the job."""

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
"""The environment of a worker."""

BATCHES_IN_PLAY = 8
TASKS_A_CORE = 4
"""In the process of a GPU, whose tasks mostly wait for it."""


def cores() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """Runs tasks on workers of one thread each. This, the plainest kind, is its own only worker."""

    def __init__(self) -> None:
        self._shared: WeakValueDictionary[str, Shared[Any]] = WeakValueDictionary()

    @property
    def workers(self) -> int:
        """How many tasks run at once. On a cluster it changes as nodes join and leave."""
        return 1

    @property
    def gpus(self) -> int:
        """How many GPUs it fills. Each has one process, in which many tasks run on threads."""
        return 0

    def core_seconds(self) -> float:
        """The processor time so far of this process, and of its workers on this machine."""
        return time.process_time()

    def slots(self, usual: int, gpu_batch: int) -> int:
        """How many things a task should do in step, so that its GPU has several batches waiting."""
        return max(usual, BATCHES_IN_PLAY * gpu_batch * self.gpus // self.workers)

    def share(self, value: T) -> Shared[T]:
        """Return a handle by which `value` travels to each worker only once."""
        shared = Shared(value)
        self._shared[shared.key] = shared
        return shared

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]:
        """Yield each task with its result, in the order in which they finish.

        `function` must be importable by its name. A task is drawn only when a worker is free, and
        is run again if its worker dies. What a task raises is raised here. Leaving the loop early
        abandons the tasks under way. A pool serves any number of maps, one at a time.
        """
        for task in tasks:
            yield task, function(task)

    def close(self) -> None:
        """Stop the workers."""
