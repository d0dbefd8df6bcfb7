"""`alphago pipeline`, `train` and `selfplay`."""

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
from alphago.run.stages import words_of

TRAINED, PLAYED = words_of("train"), words_of("selfplay")


def _one_of(words: dict[str, str]) -> Any:
    def check(word: str) -> str:
        if word not in words:
            raise typer.BadParameter(f"{word!r} is not one of {', '.join(words)}")
        return word

    return typer.Argument(metavar="|".join(words), callback=check)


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
        print(f"{stage:10} {describe(summary)}")
    print()
    if standings:
        print_standings(standings)
    print("\n" + what_to_try(opened))


def train(
    stage: Annotated[str, _one_of(TRAINED)],
    run: RunFolder,
    config: ConfigName = None,
    settings: Settings = None,
    workers: Workers = None,
    ray: RayAddress = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="zero: go on training as games arrive.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Train one stage, or go on with it. --ray is for REINFORCE's games."""
    _run(run, config, settings, TRAINED[stage], follow, as_json, workers=workers, ray=ray)


def selfplay(
    kind: Annotated[str, _one_of(PLAYED)],
    run: RunFolder,
    config: ConfigName = None,
    settings: Settings = None,
    games: Annotated[
        int | None, typer.Option(min=1, help="The total that the run should hold.")
    ] = None,
    workers: Workers = None,
    ray: RayAddress = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="search: take each new generation as it appears.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play games for the value network, or search games for the Zero loop."""
    _run(
        run, config, settings, PLAYED[kind], follow, as_json, games=games, workers=workers, ray=ray
    )


def _run(
    run: Path,
    config: str | None,
    settings: Settings,
    stage: str,
    follow: bool,
    as_json: bool,
    **options: Any,
) -> None:
    from alphago.pipeline.stages import describe, follow_stage, run_stage
    from alphago.run.folder import Run

    summary = (follow_stage if follow else run_stage)(
        Run.open(run, config, settings or ()), stage, **options
    )
    if not summary:  # Under torchrun only the first process has one.
        return
    if as_json:
        print_json(summary)
    else:
        print(f"{'selfplay' if stage in PLAYED.values() else stage}: {describe(summary)}")
