"""Messages and progress bars. Both go to standard error, since standard output is for results."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

# Markup is off, because messages quote names and paths that users chose.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

_SECONDS_BETWEEN_LINES = 20


def say(message: str) -> None:
    """Tell the user something."""
    console.print(message)


@contextmanager
def hushed() -> Iterator[None]:
    """Say nothing within the block."""
    before, console.quiet = console.quiet, True
    try:
        yield
    finally:
        console.quiet = before


class Bar:
    """A live bar on a terminal, and a line now and then in a log."""

    def __init__(self, display: Progress, title: str, total: float, done: float) -> None:
        self._display, self._title, self._total, self._first = display, title, total, done
        self._task = display.add_task(title, total=total, note="")
        display.update(self._task, completed=done)
        self._started = self._printed = time.monotonic()

    def update(self, done: float, note: str = "") -> None:
        """Show that `done` of the total is done, with the time left at the pace so far."""
        now = time.monotonic()
        if done > self._first:
            left = (now - self._started) * max(self._total - done, 0) / (done - self._first)
            note = f"{timedelta(seconds=round(left))} left  {note}"
        self._display.update(self._task, completed=done, note=note)
        if (
            self._title
            and not console.is_terminal
            and now - self._printed >= _SECONDS_BETWEEN_LINES
        ):
            self._printed = now
            share = f"{min(done / max(self._total, 1e-9), 1):.0%}  " if done else ""
            say(f"{self._title}: {share}{note}")


@contextmanager
def progress(title: str, total: float, done: float = 0) -> Iterator[Bar]:
    """Show progress towards `total` for the length of the block. Without a title, show none."""
    with Progress(
        TextColumn("{task.description}", style="bold", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
        disable=not (title and console.is_terminal),
    ) as display:
        yield Bar(display, title, total, done)
