"""Every tab shares one player, so their searches take turns on one thread."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event, Timer
from typing import Any

from alphago.errors import AlphaGoError

MOST_SEARCHES = 8
LONGEST_SEARCH = 60.0

Message = dict[str, Any]
Tell = Callable[[Message], None]
Work = Callable[[Event, Tell], None]
"""Runs until it is done or the event is set, and tells the page what it finds."""


@dataclass(eq=False)
class _Turn:
    gives_way: bool
    stop: Event = field(default_factory=Event)


class Turns:
    """A queue of at most MOST_SEARCHES, each of which is stopped after LONGEST_SEARCH seconds."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="player")
        self._turns: set[_Turn] = set()

    async def take(self, work: Work, *, gives_way: bool = False) -> AsyncIterator[Message]:
        """Yield what the work tells, or an `error`. It is stopped when nobody listens any more.

        Work that `gives_way` is also stopped as soon as other work arrives.
        """
        if len(self._turns) >= MOST_SEARCHES:
            yield {"error": f"{MOST_SEARCHES} games are waiting for a move already: try again soon"}
            return
        for earlier in self._turns:
            if earlier.gives_way:
                earlier.stop.set()
        loop, turn = asyncio.get_running_loop(), _Turn(gives_way)
        told: asyncio.Queue[Message | None] = asyncio.Queue()

        def tell(message: Message | None) -> None:
            loop.call_soon_threadsafe(told.put_nowait, message)

        self._turns.add(turn)
        job = self._thread.submit(_run, work, turn.stop, tell)
        try:
            while (message := await told.get()) is not None:
                yield message
        finally:
            job.cancel()
            turn.stop.set()
            self._turns.remove(turn)

    def stop(self) -> None:
        """Cut short all the work that is running or waiting."""
        for turn in list(self._turns):
            turn.stop.set()

    def close(self) -> None:
        self.stop()
        self._thread.shutdown()


def _run(work: Work, stop: Event, tell: Callable[[Message | None], None]) -> None:
    limit = Timer(LONGEST_SEARCH, stop.set)
    limit.start()
    try:
        work(stop, tell)
    except AlphaGoError as error:
        tell({"error": str(error)})
    except Exception:
        logging.getLogger(__name__).exception("the player failed")
        tell({"error": "the player failed: the terminal has the details"})
    finally:
        limit.cancel()
        tell(None)
