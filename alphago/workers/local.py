"""A pool of processes on this machine.

The standard library's pools hang or break for good when a worker dies, outlive a killed driver,
and run the user's main script again in every worker. These do none of that.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Pipe, wait
from typing import Any

from alphago.console import say
from alphago.errors import AlphaGoError
from alphago.workers.outcome import result_of
from alphago.workers.pool import ATTEMPTS, ONE_THREAD, Pool, R, T
from alphago.workers.sharing import pack, parcels

_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from alphago.workers.serving import serve; serve(int(sys.argv[1]))"
)
_SECONDS_TO_EXIT = 3
_STANDARD_ERROR = 2


class _Worker:
    """The driver's end of one process, and the task that it was last given."""

    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        self.task: Any = None
        self.attempt = 0
        self._sent: set[str] = set()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, str(theirs.fileno()), *sys.path],
                stdin=subprocess.DEVNULL,
                stdout=_STANDARD_ERROR,
                pass_fds=[theirs.fileno()],
                env=os.environ | ONE_THREAD,
                process_group=0,  # Ctrl-C is for the driver to act on.
            )

    def give(self, function: Callable[[Any], Any], task: Any, attempt: int, live: set[str]) -> None:
        self.task, self.attempt = task, attempt
        call, named = pack((function, task))
        self._sent &= live
        new = parcels(named, self._sent)
        self._sent |= new.keys()
        with suppress(OSError):  # A death shows when the answer is read.
            self.connection.send((call, live, new))

    def answer(self) -> bytes | None:
        """The outcome of the task, or None if the process has died."""
        try:
            return self.connection.recv_bytes()
        except (EOFError, OSError):
            return None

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

    def __init__(self, workers: int) -> None:
        super().__init__()
        self._size = workers
        self._idle: list[_Worker] = []
        self._busy: dict[object, _Worker] = {}

    @property
    def workers(self) -> int:
        return self._size

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]:
        self._abandon()
        busy = self._busy = {}
        waiting = iter(tasks)

        def start(task: T, attempt: int = 1) -> None:
            worker = self._idle.pop() if self._idle and attempt == 1 else _Worker()
            busy[worker.connection] = worker
            worker.give(function, task, attempt, set(self._shared))

        def fill() -> None:
            with suppress(StopIteration):
                while len(busy) < self._size:
                    start(next(waiting))

        try:
            fill()
            while busy:
                for connection in wait([worker.connection for worker in busy.values()]):
                    outcome = busy[connection].answer()
                    worker = busy.pop(connection)
                    task, worker.task = worker.task, None
                    if outcome is None:
                        _mourn(worker)
                        start(task, worker.attempt + 1)
                        continue
                    self._idle.append(worker)
                    result = result_of(outcome)
                    fill()  # Before the caller gets the result, so that no worker waits for it.
                    yield task, result
        finally:
            if busy is self._busy:
                self._abandon()

    def close(self) -> None:
        self._abandon()
        for worker in self._idle:
            worker.dismiss()
        while self._idle:
            self._idle.pop().end(_SECONDS_TO_EXIT)

    def _abandon(self) -> None:
        while self._busy:
            self._busy.popitem()[1].end()


def _mourn(worker: _Worker) -> None:
    """Report a death. Raises AlphaGoError if the task has had all its attempts."""
    fate = worker.end(_SECONDS_TO_EXIT)
    if worker.attempt == ATTEMPTS:
        raise AlphaGoError(f"{ATTEMPTS} workers in a row died on the same task. The last {fate}")
    say(f"A worker {fate}. Another takes its task.")
