"""Time limits on calls that may never return, in any thread of any process."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.05
_LONGEST_GAP = 1.0
"""A longer gap between two looks means that the whole process was paused."""


class Overdue(Exception):
    """A call ran past its limit."""


class Watchdog:
    """Runs one piece of work in a thread of its own, and gives it up when a call is overdue.

    One thread serves a whole game, because handing over each move would cost more than a fast
    player takes to make it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._deadline: float | None = None
        self._abandoned = False

    def call(self, function: Callable[[], T], seconds: float) -> T:
        """From inside the work: make a call that must return within `seconds`."""
        self._set_deadline(time.monotonic() + seconds)
        try:
            return function()
        finally:
            self._set_deadline(None)

    def run(self, work: Callable[[], T]) -> T:
        """Return or raise what the work does, or raise Overdue.

        Work that is given up never gets past its current call. To end that call, close its player.
        """
        outcome: Future[T] = Future()

        def serve() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=serve, daemon=True).start()
        try:
            self._watch(outcome)
        except BaseException:
            self._abandoned = True
            raise
        return outcome.result()

    def _watch(self, outcome: Future[T]) -> None:
        looked = time.monotonic()
        while not wait([outcome], _SECONDS_BETWEEN_LOOKS).done:
            before, looked = looked, time.monotonic()
            with self._lock:
                if self._deadline is None:
                    continue
                self._deadline += max(looked - before - _LONGEST_GAP, 0)
                if looked > self._deadline:
                    self._abandoned = True
                    raise Overdue

    def _set_deadline(self, deadline: float | None) -> None:
        with self._lock:
            if self._abandoned:
                raise SystemExit
            self._deadline = deadline


def within(seconds: float, function: Callable[[], T]) -> T:
    """Make one call. Raises Overdue if it takes longer than `seconds`."""
    watchdog = Watchdog()
    return watchdog.run(lambda: watchdog.call(function, seconds))
