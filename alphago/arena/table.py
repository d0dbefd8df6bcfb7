"""The standings in a terminal: at the end, and live while the games go on."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from alphago.arena.sprt import THRESHOLD
from alphago.arena.standings import REPORT, Standings
from alphago.console import console, progress

_WIDTH_IN_A_PIPE = 500
_SHARE_OF_TIME = 0.05
"""The most that rating the games may take from playing them, after a first second."""


def print_standings(standings: Standings) -> None:
    """Print the table, what must be known to read it, and where the report is."""
    output = Console(markup=False, highlight=False, emoji=False)
    if not output.is_terminal:
        output.width = _WIDTH_IN_A_PIPE
    output.print(standings.headline, style="bold")
    output.print(_table(standings))
    for line in [*remarks(standings), f"Report: {standings.folder / REPORT}"]:
        output.print(line, soft_wrap=True)


def remarks(standings: Standings) -> list[str]:
    """Sentences on the scale, the colours, repeated games and the sequential test."""
    black = standings.black_advantage
    scale = f"relative to {standings.anchor}" if standings.anchor else "about an average of 0"
    lines = [
        f"Ratings are {scale}. Having Black is worth {round(black.elo):+} Elo "
        f"({round(black.low):+} to {round(black.high):+})."
    ]
    if standings.repeats:
        lines.append(
            f"Games that repeat an earlier one move for move: {standings.repeats:,} of "
            f"{len(standings.results):,}. They add no evidence, so the intervals are too narrow."
        )
    if test := standings.sprt:
        lines.append(
            f"Sequential test of {test.elo0:g} against {test.elo1:g} Elo: {test.player} is "
            f"{test.result} after {test.games} games "
            f"(LLR {test.llr:+.2f}; ±{THRESHOLD:.2f} decides)."
        )
    return lines


def duration(seconds: float) -> str:
    """The time for a move, which may be anything from microseconds to minutes."""
    if seconds >= 0.1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-4 else f"{seconds * 1e6:.0f} µs"


@contextmanager
def live_table(
    total: int, done: int, standings: Callable[[], Standings]
) -> Iterator[Callable[[], None]]:
    """Show progress, and on a terminal the standings. Call what it yields after each game."""
    with progress("tournament", total, done) as bar, ExitStack() as stack:
        table = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)
        if console.is_terminal:
            stack.enter_context(table)
        opened, spent = time.monotonic(), 0.0

        def game_ended() -> None:
            nonlocal done, spent
            done += 1
            bar.update(done, f"{done:,} of {total:,} games")
            started = time.monotonic()
            if console.is_terminal and spent < 1 + _SHARE_OF_TIME * (started - opened):
                now = standings()
                rows = max(console.height - 10, 3)
                table.update(Group(_table(now, rows), *map(Text, remarks(now))))
                spent += time.monotonic() - started

        yield game_ended


def _table(standings: Standings, rows: int | None = None) -> Table:
    figures = ("Elo", "95% interval", "Games", "W-L-D", "Forfeits", "Time/move")
    table = Table(
        Column("Player", overflow="fold"),
        *(Column(title, justify="right", no_wrap=True) for title in figures),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for player in standings.players[:rows]:
        anchored = player.name == standings.anchor
        table.add_row(
            Text(player.name),
            Text(str(round(player.elo)), "bold"),
            "anchor" if anchored else f"{round(player.low)} to {round(player.high)}",
            str(player.games),
            f"{player.wins}-{player.losses}-{player.draws}",
            Text(str(player.forfeits), "red" if player.forfeits else ""),
            duration(player.seconds_per_move),
        )
    return table
