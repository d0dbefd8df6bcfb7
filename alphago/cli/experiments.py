"""`alphago experiments`."""

from pathlib import Path
from typing import Annotated

import typer

from alphago.cli.options import AsJson, ConfigName, Settings, Workers, print_json
from alphago.errors import AlphaGoError


def experiments(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[RUN]", help="The run to study. [default: the shipped networks]"),
    ] = None,
    config: ConfigName = None,
    settings: Settings = None,
    size: Annotated[
        int | None, typer.Option(min=2, max=19, help="The board. [default: the run's, or 9]")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="variants, selfplay, experts, agreement, overfitting, visits, threads or pachi. "
            "May be repeated.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="[default: RUN/experiments, or experiments]"),
    ] = None,
    games: Annotated[int, typer.Option(min=1, help="Games for each pair of searches.")] = 20,
    seconds: Annotated[float, typer.Option(help="For a move, where time is equal.")] = 0.1,
    steps: Annotated[int, typer.Option(min=1, help="For each network that overfits.")] = 1500,
    pachi: Annotated[
        str | None,
        typer.Option(metavar="COMMAND", help="Pachi's GTP command, to play the bare policies."),
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Redraw the paper's evidence, as plots and one page."""
    from alphago.run.folder import Run
    from alphago.study.experiments import run_experiments

    if not folder and (config or settings):
        raise AlphaGoError("--config and --set change a run: name one")
    evidence = run_experiments(
        Run.open(folder, config, settings or ()) if folder else None,
        size=size,
        only=only or (),
        out=out,
        games=games,
        seconds=seconds,
        steps=steps,
        workers=workers,
        pachi=pachi,
    )
    if as_json:
        print_json(evidence.as_json())
    else:
        print(evidence)
