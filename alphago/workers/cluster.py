"""A pool on a Ray cluster. The driver only joins it: nothing here starts Ray."""

import logging
import math
import os
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import Lock
from typing import Any

from alphago import __version__
from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.workers.outcome import result_of, unpacked
from alphago.workers.pool import ATTEMPTS, ONE_THREAD, Pool, R, T
from alphago.workers.sharing import Store, pack, parcels

try:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
except ImportError:
    raise AlphaGoError(
        'a cluster needs Ray. In a clone of alphago, run: pip install ".[cluster]"'
    ) from None

__all__ = ["ClusterPool", "check_version", "explaining_failure", "join", "node_cores", "ray"]

_SECONDS_BETWEEN_COUNTS = 2
_SECONDS_TO_CONNECT = 5

# Ray hides a node's GPUs from tasks that reserve none, but ours choose theirs by number.
_ENVIRONMENT = ONE_THREAD | {"RAY_EXPERIMENTAL_NOSET_CUDA_VISIBLE_DEVICES": "1"}

_store = Store()
"""Ray keeps a worker process for task after task, and this keeps the shared values in it."""
_unpacking = Lock()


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
        raise AlphaGoError(
            f"{socket.gethostname()} has alphago {__version__}, and each node needs {driver}"
        )


@dataclass(eq=False)
class _Seat:
    """The cores of a node, which take Ray's tasks, or one of its GPUs, which has an actor."""

    node: str
    tasks: int
    gpu: int | None = None
    actor: Any = None


def _seats(tasks_a_core: int, limit: int | None) -> Iterator[_Seat]:
    """Those of the nodes that are alive, on `limit` cores at most. 0 tasks a core uses no GPU."""
    left = limit or sys.maxsize
    alive = [node for node in ray.nodes() if node["Alive"]]  # type: ignore[no-untyped-call]
    for node in sorted(alive, key=lambda node: (-node["Resources"].get("GPU", 0), node["NodeID"])):
        cores = min(int(node["Resources"].get("CPU", 0)), left)
        gpus = min(int(node["Resources"].get("GPU", 0)), cores) if tasks_a_core else 0
        left -= cores
        yield from (_Seat(node["NodeID"], tasks_a_core * (cores // gpus), i) for i in range(gpus))
        if cores and not gpus:
            yield _Seat(node["NodeID"], cores)


class ClusterPool(Pool):
    """Keeps each core of the cluster busy, or `limit` of them, as nodes join and leave."""

    def __init__(self, address: str, limit: int | None, tasks_a_core: int) -> None:
        super().__init__()
        self._joined = join(address)
        self._find_seats = partial(_seats, tasks_a_core, limit)
        self._known: dict[tuple[str, int | None], _Seat] = {}
        self._counted = -math.inf
        self._parcels: dict[str, Any] = {}
        self._remote = ray.remote(num_cpus=1, max_retries=0)(_perform)
        if not self._seats():
            say("The cluster has no cores yet. Waiting for a node to join.")

    @property
    def workers(self) -> int:
        return max(sum(seat.tasks for seat in self._seats()), 1)

    @property
    def gpus(self) -> int:
        return sum(seat.gpu is not None for seat in self._seats())

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]:
        running: dict[Any, tuple[T, int, _Seat]] = {}
        actors: dict[Any, Any] = {}
        again: list[tuple[T, int]] = []
        waiting = ((task, 1) for task in tasks)

        def fill() -> bool:
            """Returns whether any task may be left."""
            loads = Counter(seat for _, _, seat in running.values())
            while free := [seat for seat in self._seats() if loads[seat] < seat.tasks]:
                if not (work := again.pop() if again else next(waiting, None)):
                    return False
                seat = min(free, key=lambda seat: loads[seat] / seat.tasks)
                call = self._submit(seat, function, work[0])
                running[call], actors[call] = (*work, seat), seat.actor
                loads[seat] += 1
            return True

        try:
            while fill() or running:
                if not running:
                    time.sleep(_SECONDS_BETWEEN_COUNTS)
                    continue
                for call in ray.wait(list(running), timeout=_SECONDS_BETWEEN_COUNTS)[0]:
                    (task, attempt, seat), actor = running.pop(call), actors.pop(call)
                    try:
                        with explaining_failure():
                            outcome = ray.get(call)
                    except ray.exceptions.RayError as error:
                        self._counted = -math.inf
                        if actor is seat.actor:  # One that Ray restarts refuses tasks meanwhile.
                            seat.actor = None
                        again.append((task, _next_attempt(attempt, error, seat in self._seats())))
                        continue
                    result = result_of(outcome)
                    fill()
                    yield task, result
        finally:
            for call, (_, _, seat) in running.items() if ray.is_initialized() else ():
                if seat.gpu is None:
                    ray.cancel(call, force=True)
                elif seat.actor:
                    ray.kill(seat.actor)
                    seat.actor = None

    def close(self) -> None:
        self._parcels.clear()
        self._known.clear()
        if self._joined:
            ray.shutdown()

    def _seats(self) -> list[_Seat]:
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            found = {(seat.node, seat.gpu): seat for seat in self._find_seats()}
            self._known = {key: self._known.get(key, seat) for key, seat in found.items()}
            self._counted = time.monotonic()
        return list(self._known.values())

    def _submit(self, seat: _Seat, function: Callable[[T], R], task: T) -> Any:
        call, named = pack((function, task))
        self._parcels = {key: sent for key, sent in self._parcels.items() if key in self._shared}
        for key, parcel in parcels(named, self._parcels).items():
            self._parcels[key] = ray.put(parcel)
        there = NodeAffinitySchedulingStrategy(seat.node, soft=seat.gpu is None)
        if seat.gpu is None:
            remote = self._remote.options(scheduling_strategy=there)
        else:
            seat.actor = seat.actor or _GPU_PROCESS.options(
                max_concurrency=seat.tasks, scheduling_strategy=there
            ).remote(seat.gpu)
            remote = seat.actor.perform
        return remote.remote(__version__, call, self._parcels)


def _perform(version: str, call: bytes, shared: dict[str, Any]) -> bytes:
    check_version(version)
    with _unpacking:
        perform = unpacked(call, _store, shared, lambda key: ray.get(shared[key]))
    return perform()


class GpuProcess:
    """It reserves nothing from Ray, so that several jobs can share a GPU."""

    def __init__(self, gpu: int) -> None:
        os.environ["LOCAL_RANK"] = str(gpu)

    def perform(self, version: str, call: bytes, shared: dict[str, Any]) -> bytes:
        return _perform(version, call, shared)


_GPU_PROCESS: Any = ray.remote(num_cpus=0)(GpuProcess)


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Turn what was raised on a node into a message. Ray's own errors pass."""
    try:
        yield
    except ray.exceptions.RayTaskError as error:
        cause = error.cause
        words = str(cause).strip().rpartition("\n")[2]
        name = "" if isinstance(cause, AlphaGoError) else f"{type(cause).__name__}: "
        raise AlphaGoError(f"a node failed: {name}{words}") from None


def _next_attempt(attempt: int, error: Exception, has_its_node: bool) -> int:
    """Report a death. A node that leaves is no fault of its task, and costs it no attempt."""
    lost = ray.exceptions.NodeDiedError | ray.exceptions.ObjectLostError
    if isinstance(error, lost) or not has_its_node:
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
