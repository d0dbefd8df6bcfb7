"""`alphago data`: game records in and out."""

from pathlib import Path
from typing import Annotated

import typer

from alphago.cli.options import (
    AsJson,
    ConfigName,
    RunFolder,
    Settings,
    SgfPaths,
    Workers,
    print_json,
)
from alphago.errors import AlphaGoError

app = typer.Typer(no_args_is_help=True, help="Fetch, inspect, store and export game records.")


@app.command()
def build(
    run: RunFolder,
    sgf: SgfPaths = None,
    more: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="PATH")] = None,
    config: ConfigName = None,
    settings: Settings = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Add SGF games to a run's dataset, and report what was skipped."""
    from alphago.datasets.build import build_dataset, report
    from alphago.run.folder import Run
    from alphago.workers.launch import open_pool

    opened = Run.open(run, config, settings or ())
    with open_pool(workers) as pool:  # `--sgf *.sgf` leaves all but the first in `more`.
        result = build_dataset(opened, [*(sgf or ()), *(more or ())], pool)
    if as_json:
        print_json(result)
    else:
        print(report(opened, result))


@app.command()
def show(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record, folder or archive.")],
    as_json: AsJson = False,
) -> None:
    """Draw each game of a file, with what was understood of it."""
    from alphago.records.refusals import Skipped, printable
    from alphago.records.showing import describe
    from alphago.records.sources import named_records

    games, faults, shown = [], [], 0
    for entry in named_records(file):
        if isinstance(entry, Skipped):
            faults.append(f"{printable(entry.name)}: {entry.message}")
            continue
        name, record = entry
        shown += 1
        if as_json:
            games.append(record.as_json())
        else:
            print(describe(printable(name), record))
    if games:
        print_json(games)
    if faults or not shown:
        raise AlphaGoError("\n".join(faults) or f"there are no SGF files in {file}")


@app.command()
def download(
    size: Annotated[int, typer.Option(metavar="9|19", help="The board size of the games.")] = 19,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to keep them.")] = Path(
        "data/downloads"
    ),
    url: Annotated[str | None, typer.Option(help="A mirror of the archive.")] = None,
) -> None:
    """Fetch a public collection of expert games, and print its path."""
    import shlex

    from alphago.console import say
    from alphago.records.download import collection_for, download
    from alphago.run.files import expanded

    path = download(collection_for(size, url), expanded(out))
    print(path)
    name = f"{size}x{size}"
    say(f"Next: alphago pipeline runs/{name} --config {name} --sgf {shlex.quote(str(path))}")


@app.command()
def export(
    run: RunFolder,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    config: ConfigName = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Write a run's search games as SGF, one file each."""
    from alphago.datasets.export import export_games
    from alphago.run.files import expanded
    from alphago.run.folder import Run

    games = export_games(Run.open(run, config, settings or ()), expanded(out))
    if as_json:
        print_json({"games": games, "out": str(expanded(out))})
    else:
        print(f"{expanded(out)}: {games:,} games")
