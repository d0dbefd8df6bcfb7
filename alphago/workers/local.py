"""A pool of processes on this machine.

The standard library's pools hang or break for good when a worker dies, outlive a killed driver,
and run the user's main script again in every worker. These do none of that.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Pipe, wait
from typing import Any, Generic, NamedTuple

from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.workers.outcome import result_of
from alphago.workers.pool import ATTEMPTS, ONE_THREAD, Pool, R, T
from alphago.workers.sharing import pack, parcels

_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[3:]; "
    "from alphago.workers.serving import serve; serve(*map(int, sys.argv[1:3]))"
)
_SECONDS_TO_EXIT = 3
_STANDARD_ERROR = 2


class Seat(NamedTuple):
    """What one process is to be."""

    tasks: int = 1
    """How many it runs at once."""
    gpu: int | None = None
    """Its own, which it finds in LOCAL_RANK, as under `torchrun`."""
    is_held_to_one_thread: bool = True
    """In torch and BLAS."""


class _Worker:
    """The driver's end of one process, and the tasks that it has, each with its attempt."""

    def __init__(self, seat: Seat) -> None:
        self.connection, theirs = Pipe()
        self.tasks: dict[int, tuple[Any, int]] = {}
        self.core_seconds = 0.0
        self._numbers, self._sent = count(), set[str]()
        environment = ONE_THREAD if seat.is_held_to_one_thread else {}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(theirs.fileno()), str(seat.tasks), *sys.path],
                stdin=subprocess.DEVNULL,
                stdout=_STANDARD_ERROR,
                pass_fds=[theirs.fileno()],
                env=os.environ
                | environment
                | ({} if seat.gpu is None else {"LOCAL_RANK": str(seat.gpu)}),
                process_group=0,  # Ctrl-C is for the driver to act on.
            )

    def give(self, function: Callable[[Any], Any], task: Any, attempt: int, live: set[str]) -> None:
        self.tasks[number := next(self._numbers)] = task, attempt
        call, named = pack((function, task))
        self._sent &= live
        new = parcels(named, self._sent)
        self._sent |= new.keys()
        with suppress(OSError):  # A death shows when the answer is read.
            self.connection.send((number, call, live, new))

    def answer(self) -> tuple[Any, bytes] | None:
        """A task and its outcome, or None if the process has died."""
        try:
            number, outcome, self.core_seconds = self.connection.recv()
        except (EOFError, OSError):
            return None
        return self.tasks.pop(number)[0], outcome

    def dismiss(self) -> None:
        """Ask an idle process to exit in good order."""
        with suppress(OSError):
            self.connection.send(None)

    def end(self, patience: float = 0) -> str:
        """Kill what is left of the process and its children after a wait, and say how it ended."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        status = self._process.wait()
        self.connection.close()
        if status == -signal.SIGKILL:
            return "was killed, perhaps for want of memory"
        return (
            f"died: {signal.strsignal(-status)}" if status < 0 else f"exited with status {status}"
        )


class LocalPool(Pool):
    """Starts its processes as they are needed, and replaces those that die."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        super().__init__()
        self._seats, self._maps = seats, 0
        self._running: dict[int, _Worker] = {}
        self._all: list[_Worker] = []

    @property
    def workers(self) -> int:
        return sum(seat.tasks for seat in self._seats)

    @property
    def gpus(self) -> int:
        return sum(seat.gpu is not None for seat in self._seats)

    def core_seconds(self) -> float:
        return super().core_seconds() + sum(each.core_seconds for each in self._all)

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]:
        self._abandon()
        self._maps = this_map = self._maps + 1
        waiting, running = iter(tasks), self._running

        def start(place: int, task: T, attempt: int = 1) -> None:
            if place not in running:
                running[place] = _Worker(self._seats[place])
                self._all.append(running[place])
            running[place].give(function, task, attempt, set(self._shared))

        def load(place: int) -> float:
            return len(running[place].tasks) / self._seats[place].tasks if place in running else 0

        def fill() -> None:
            with suppress(StopIteration):
                while load(place := min(range(len(self._seats)), key=load)) < 1:
                    start(place, next(waiting))

        try:
            fill()
            while busy := {w.connection: place for place, w in running.items() if w.tasks}:
                for place in [busy[each] for each in wait(list(busy))]:  # type: ignore[index]
                    if answer := running[place].answer():
                        result = result_of(answer[1])
                        fill()  # Before the caller gets the result, so that no worker waits for it.
                        yield answer[0], result
                    else:
                        for task, attempt in _mourn(running.pop(place)):
                            start(place, task, attempt + 1)
        finally:
            if this_map == self._maps:
                self._abandon()

    def close(self) -> None:
        self._abandon()
        for worker in self._running.values():
            worker.dismiss()
        while self._running:
            self._running.popitem()[1].end(_SECONDS_TO_EXIT)

    def _abandon(self) -> None:
        for place in [place for place, worker in self._running.items() if worker.tasks]:
            self._running.pop(place).end()


def _mourn(worker: _Worker) -> list[tuple[Any, int]]:
    """Report a death, and return its tasks. Raises AlphaGoError if one has had all its attempts."""
    fate = worker.end(_SECONDS_TO_EXIT)
    if any(attempt == ATTEMPTS for _, attempt in worker.tasks.values()):
        raise AlphaGoError(f"{ATTEMPTS} workers in a row died on the same task. The last {fate}")
    say(f"A worker {fate}. Another takes its task.")
    return list(worker.tasks.values())


class Background(Generic[R]):
    """One task in a process of its own, beside whatever this one does. Close it to end it."""

    def __init__(self, function: Callable[[T], R], task: T, seat: Seat) -> None:
        self._worker = _Worker(seat)
        self._worker.give(function, task, 1, set())

    def is_done(self) -> bool:
        return self._worker.connection.poll()

    def result(self) -> R:
        """Wait for what the task returns or raises."""
        if not (answer := self._worker.answer()):
            raise AlphaGoError(f"a process {self._worker.end(_SECONDS_TO_EXIT)}")
        result: R = result_of(answer[1])
        return result

    def close(self) -> None:
        self._worker.end()
