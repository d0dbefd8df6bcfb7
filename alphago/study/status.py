"""How far runs have come, read from their files while they may be at work."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from alphago.datasets.index import Index
from alphago.errors import AlphaGoError
from alphago.run.budget import share_spent
from alphago.run.files import expanded, read_as
from alphago.run.folder import CONFIG, Run
from alphago.run.generations import Generations
from alphago.run.settings import flatten
from alphago.run.stages import PROGRESS, STAGES, WEIGHTS
from alphago.selfplay.ledger import VERSION, Entries

_HEADLINES = {
    "top1": "top-1 {:.1%}",
    "error": "error {:.3f}",
    "wins": "wins {:.1%}",
    "loss": "loss {:.3f}",
}


@dataclass
class StageStatus:
    state: str = "waiting"
    """Or running, stopped, done, stale, borrowed or damaged."""
    progress: float = 0.0
    seconds_left: float | None = None
    headline: str = ""


def status_of(path: Path) -> tuple[Run, dict[str, StageStatus]]:
    if not (expanded(path) / CONFIG).exists():
        raise AlphaGoError(f"{path} is not a run")
    run = Run.open(path)
    is_supervised = run.config.method == "supervised"
    planned = (
        {n for n, s in STAGES.items() if s.in_pipeline} if is_supervised else {"search", "zero"}
    )
    return run, {n: _stage(run, n) for n in STAGES if n in planned or run.folder(n).exists()}


def _stage(run: Run, name: str) -> StageStatus:
    try:
        is_borrowed = run.borrowed(name)
        spent, seconds, headline = _progress(run, name)
    except AlphaGoError as error:
        return StageStatus("damaged", headline=str(error))
    if is_borrowed:
        return StageStatus("borrowed", 1, 0, headline)
    if spent >= 1 and not run.is_running(name):
        return StageStatus("stale" if run.stale_inputs(name) else "done", 1, 0, headline)
    is_running = run.is_running(name) or (name == "search" and run.is_running("zero"))
    state = (
        "running" if is_running else "stopped" if spent or run.record(name).settings else "waiting"
    )
    spent = min(spent, 1)
    return StageStatus(state, spent, seconds * (1 - spent) / spent if spent else None, headline)


def _progress(run: Run, name: str) -> tuple[float, float, str]:
    """The share of its budget that is spent, the seconds that took, and its headline."""
    folder, summary, config = run.folder(name), run.summary(name) or {}, run.config
    if name == "data":
        return bool(summary), 0, f"{summary['games']:,} games" if summary else ""
    if name in ("search", "zero"):
        latest = Generations(run).latest()
        spent, seconds = (latest.spent(config.zero), latest.seconds) if latest else (0, 0)
        if name == "search":
            return spent, seconds, f"{Index(folder).games:,} games"
        elo = f", Elo {latest.elo:.0f}" if latest and latest.elo is not None else ""
        return spent, seconds, f"generation {latest.number}{elo}" if latest else ""
    if not (training := run.training_of(name)):
        ledger = folder / "ledger.json"
        entries = read_as(Entries, ledger, VERSION) if ledger.exists() else Entries()
        spent = share_spent(
            entries.held, config.selfplay.games, entries.seconds, config.selfplay.minutes
        )
        return spent, entries.seconds, f"{entries.held:,} games" if entries.held else ""
    if summary and not (folder / WEIGHTS).exists():
        raise AlphaGoError(f"it has no {WEIGHTS}. Run the stage again")
    now: dict[str, Any] = {"steps": 0, "seconds": 0, "figures": summary.get("test", {})} | summary
    with suppress(FileNotFoundError):
        live = read_as(dict[str, Any], folder / PROGRESS, 1)
        now = live if live.get("steps", 0) > now["steps"] and not run.is_done(name) else now
    found = [
        form.format(now["figures"][key])
        for key, form in _HEADLINES.items()
        if key in now["figures"]
    ]
    headline = found[0] + (" in training" if "test" not in now else "") if found else ""
    return training.spent(now["steps"], now["seconds"]), now["seconds"], headline


def differing(runs: Sequence[Run]) -> dict[str, list[Any]]:
    """The settings that are not the same in all, with each run's value."""
    settings = [flatten(run.config.model_dump(exclude={"base"})) for run in runs]
    columns = {key: [each[key] for each in settings] for key in settings[0]}
    return {key: values for key, values in columns.items() if len({*values}) > 1}


def table_of(found: Sequence[tuple[Run, dict[str, StageStatus]]]) -> Table:
    """For one run a row for each stage, and for several a column for each run."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    if len(found) == 1:
        headings = ["Stage", "State", "Progress", "Left", "Result"]
        rows = [
            [n, s.state, f"{s.progress:.0%}", _left(s), s.headline] for n, s in found[0][1].items()
        ]
    else:
        headings = ["", *(str(run.path) for run, _ in found)]
        rows = [
            [key, *map(str, values)] for key, values in differing([run for run, _ in found]).items()
        ]
        names = [name for name in STAGES if any(name in stages for _, stages in found)]
        rows += [[name, *(_briefly(stages.get(name)) for _, stages in found)] for name in names]
    for heading in headings:
        table.add_column(Text(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def _left(status: StageStatus) -> str:
    return str(timedelta(seconds=round(status.seconds_left))) if status.seconds_left else ""


def _briefly(status: StageStatus | None) -> str:
    if not status or status.state in ("done", "borrowed"):
        return status.headline if status else ""
    parts = (
        status.state,
        f"{status.progress:.0%}" * (0 < status.progress < 1),
        _left(status),
        status.headline,
    )
    return ", ".join(filter(None, parts))
