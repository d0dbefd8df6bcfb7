"""`alphago pipeline`, `train` and `selfplay`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from alphago.cli.options import (
    AsJson,
    ConfigName,
    RayAddress,
    RunFolder,
    Settings,
    SgfPaths,
    Workers,
    print_json,
)
from alphago.errors import AlphaGoError


class Trained(StrEnum):
    POLICY = "policy"
    ROLLOUT = "rollout"
    REINFORCE = "reinforce"
    VALUE = "value"
    ZERO = "zero"


class Played(StrEnum):
    VALUE = "value"
    SEARCH = "search"


def pipeline(
    run: RunFolder,
    config: ConfigName = None,
    sgf: SgfPaths = None,
    more: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    settings: Settings = None,
    workers: Workers = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Run every stage that is not done, and then a short tournament."""
    from alphago.arena.table import print_standings
    from alphago.pipeline.closing import closing_tournament, what_to_try
    from alphago.pipeline.stages import describe
    from alphago.pipeline.supervised import run_stages
    from alphago.run.folder import Run

    opened = Run.open(run, config, settings or ())
    sources = [*(sgf or ()), *(more or ())]
    if opened.config.method == "zero":
        from alphago.pipeline.zero import run_loop

        if sources:
            raise AlphaGoError("the Zero loop learns from its own games, and takes no --sgf")
        summaries = {"zero": run_loop(opened, workers, ray)}
    else:
        summaries = run_stages(opened, sources, workers, ray)
    standings = closing_tournament(opened, workers, ray)
    if as_json:
        print_json({"stages": summaries, "tournament": standings.as_json() if standings else None})
        return
    print()
    for stage, summary in summaries.items():
        print(f"{stage:10} {describe(stage, summary)}")
    print()
    if standings:
        print_standings(standings)
    print("\n" + what_to_try(opened))


def train(
    stage: Annotated[Trained, typer.Argument(metavar="policy|rollout|reinforce|value|zero")],
    run: RunFolder,
    config: ConfigName = None,
    settings: Settings = None,
    workers: Workers = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Train one stage, or go on with it. --workers and --ray are for REINFORCE's games."""
    from alphago.pipeline import stages
    from alphago.run.folder import Run

    summary = stages.train(Run.open(run, config, settings or ()), stage.value, workers, ray)
    _report(stage.value, summary, as_json)


def selfplay(
    kind: Annotated[Played, typer.Argument(metavar="value|search")],
    run: RunFolder,
    config: ConfigName = None,
    settings: Settings = None,
    games: Annotated[
        int | None, typer.Option(min=1, help="The total that the run should hold.")
    ] = None,
    workers: Workers = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Play games for the value network, or search games for the Zero loop."""
    from alphago.pipeline import stages
    from alphago.run.folder import Run

    summary = stages.selfplay(
        Run.open(run, config, settings or ()), kind.value, games, workers, ray
    )
    _report("selfplay", summary, as_json)


def _report(stage: str, summary: dict[str, Any], as_json: bool) -> None:
    from alphago.pipeline.stages import describe

    if not summary:  # Under torchrun only the first process has one.
        return
    if as_json:
        print_json(summary)
    else:
        print(f"{stage}: {describe(stage, summary)}")
