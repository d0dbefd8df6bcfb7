"""The client's lines, read ahead on a thread so that a new one can stop a search."""

from collections import deque
from collections.abc import Iterable
from threading import Event, Lock, Thread


class Inbox:
    """Lines in the order of their arrival. `waiting` is set while there is one to take."""

    def __init__(self, source: Iterable[bytes]) -> None:
        self.waiting = Event()
        self._lines: deque[str | None] = deque()
        self._lock = Lock()
        Thread(target=self._read, args=(source,), name="gtp-input", daemon=True).start()

    def take(self) -> str | None:
        """Wait for the next line. None is the end of the input."""
        self.waiting.wait()
        with self._lock:
            if len(self._lines) == 1:
                self.waiting.clear()
            return self._lines.popleft()

    def close(self) -> None:
        """End the input after the lines that have arrived."""
        self._put(None)

    def _read(self, source: Iterable[bytes]) -> None:
        try:
            for line in source:
                self._put(line.decode(errors="surrogateescape"))
        finally:
            self.close()

    def _put(self, line: str | None) -> None:
        with self._lock:
            self._lines.append(line)
            self.waiting.set()
