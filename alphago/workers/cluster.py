"""A pool on a Ray cluster. The driver only joins it: nothing here starts Ray."""

import logging
import os
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from alphago import __version__
from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.workers.outcome import perform, result_of
from alphago.workers.pool import ATTEMPTS, ONE_THREAD, Pool, R, T
from alphago.workers.sharing import Store, pack, parcels

try:
    import ray
except ImportError:
    raise AlphaGoError(
        'a cluster needs Ray. In a clone of alphago, run: pip install ".[cluster]"'
    ) from None

__all__ = ["ClusterPool", "check_version", "explaining_failure", "join", "node_cores", "ray"]

_SECONDS_BETWEEN_COUNTS = 2
_SECONDS_TO_CONNECT = 5

# Ray hides a node's GPUs from tasks that reserve none, but ours share whichever there are.
_ENVIRONMENT = ONE_THREAD | {"RAY_EXPERIMENTAL_NOSET_CUDA_VISIBLE_DEVICES": "1"}

_store = Store()
"""Ray keeps a worker process for task after task, and this keeps the shared values in it."""


def join(address: str) -> bool:
    """Connect this process to a running cluster. Returns False if it was connected already."""
    if ray.is_initialized():
        return False
    _knock(address)
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(
            address,
            logging_level=logging.ERROR,
            log_to_driver=False,
            runtime_env={"env_vars": _ENVIRONMENT},
        )
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise AlphaGoError(f"cannot join the Ray cluster at {address}: {error}") from None
    return True


def node_cores() -> dict[str, int]:
    """The number of cores of each node that is alive, by its ID."""
    alive = (node for node in ray.nodes() if node["Alive"])  # type: ignore[no-untyped-call]
    return {node["NodeID"]: int(node["Resources"].get("CPU", 0)) for node in alive}


def check_version(driver: str) -> None:
    """On a node: refuse to work for a driver that runs other code."""
    if driver != __version__:
        raise AlphaGoError(f"{socket.gethostname()} has alphago {__version__}, and not {driver}")


class ClusterPool(Pool):
    """Keeps a task running on each core of the cluster, or on `limit` of them."""

    def __init__(self, address: str, limit: int | None) -> None:
        super().__init__()
        self._joined = join(address)
        self._limit = limit
        self._cores, self._counted = sum(node_cores().values()), time.monotonic()
        self._parcels: dict[str, Any] = {}
        self._remote = ray.remote(num_cpus=1, max_retries=0)(_perform)
        if not self._cores:
            say("The cluster has no cores yet. Waiting for a node to join.")

    @property
    def workers(self) -> int:
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            self._cores, self._counted = sum(node_cores().values()), time.monotonic()
        return max(min(self._cores, self._limit or self._cores), 1)

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]:
        running: dict[Any, tuple[T, int]] = {}
        waiting = iter(tasks)

        def fill() -> None:
            with suppress(StopIteration):
                while len(running) < self.workers:
                    task = next(waiting)
                    running[self._submit(function, task)] = task, 1

        try:
            fill()
            while running:
                ready, _ = ray.wait(list(running), timeout=_SECONDS_BETWEEN_COUNTS)
                if not ready:
                    fill()
                    continue
                task, attempt = running.pop(ready[0])
                try:
                    with explaining_failure():
                        outcome = ray.get(ready[0])
                except ray.exceptions.RayError as error:
                    running[self._submit(function, task)] = task, _next_attempt(attempt, error)
                    continue
                result = result_of(outcome)
                fill()
                yield task, result
        finally:
            if ray.is_initialized():
                for abandoned in running:
                    ray.cancel(abandoned, force=True)

    def close(self) -> None:
        self._parcels.clear()
        if self._joined:
            ray.shutdown()

    def _submit(self, function: Callable[[T], R], task: T) -> Any:
        call, named = pack((function, task))
        self._parcels = {key: sent for key, sent in self._parcels.items() if key in self._shared}
        for key, parcel in parcels(named, self._parcels).items():
            self._parcels[key] = ray.put(parcel)
        return self._remote.remote(__version__, call, self._parcels)


def _perform(version: str, call: bytes, shared: dict[str, Any]) -> bytes:
    check_version(version)
    return perform(call, _store, shared, lambda key: ray.get(shared[key]))


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Turn an error in setting up work on a node into a message. Ray's own errors pass."""
    try:
        yield
    except ray.exceptions.RayTaskError as error:
        cause = str(error.cause).strip().splitlines()[-1]
        raise AlphaGoError(
            f"a node failed: {cause}. Each needs the same alphago as this one"
        ) from None


def _next_attempt(attempt: int, error: Exception) -> int:
    """Report a death. A node that leaves is no fault of its task, and costs it no attempt."""
    if isinstance(error, ray.exceptions.NodeDiedError | ray.exceptions.ObjectLostError):
        say("A node left. Another takes its task.")
        return attempt
    if attempt == ATTEMPTS:
        raise AlphaGoError(f"{ATTEMPTS} workers in a row died on the same task. The last: {error}")
    say("A worker died. Another takes its task.")
    return attempt + 1


def _knock(address: str) -> None:
    """Fail at once where Ray would retry for minutes, or start a cluster of its own."""
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) >= 2**16:
        raise AlphaGoError(f"a Ray address is HOST:PORT, as `ray start` prints it, not {address!r}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_CONNECT).close()
    except (OSError, UnicodeError) as error:
        raise AlphaGoError(f"no Ray cluster answers at {address}: {error}") from None
