"""`alphago evaluate` and `alphago bench`."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from alphago.cli.options import AsJson, SgfPaths, print_json
from alphago.errors import AlphaGoError


class SplitName(StrEnum):
    ALL = "all"
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


def evaluate(
    player: Annotated[str, typer.Argument(metavar="PLAYER")],
    sgf: SgfPaths = None,
    more: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    split: Annotated[SplitName, typer.Option(help="Which of the games to use.")] = SplitName.ALL,
    size: Annotated[
        int | None, typer.Option(min=2, max=19, help="[default: the commonest in the games]")
    ] = None,
    positions: Annotated[
        int | None, typer.Option(min=1, help="The most positions to draw. [default: by the player]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a player's agreement with the moves of games, and the error of its values."""
    from alphago.datasets.table import Split
    from alphago.study.evaluate import evaluate

    if not sgf:
        raise AlphaGoError("name the games to measure on, with --sgf PATH")
    side = None if split is SplitName.ALL else Split[split.name]
    agreement = evaluate(player, [*sgf, *(more or ())], size=size, split=side, most=positions)
    if as_json:
        print_json(asdict(agreement))
    else:
        print(agreement)


def bench(
    player: Annotated[
        str | None,
        typer.Argument(
            metavar="[SOURCE]", help="The run to measure. [default: the shipped networks]"
        ),
    ] = None,
    pachi: Annotated[
        str | None,
        typer.Option(metavar="COMMAND", help="Pachi's GTP command, to time beside ours."),
    ] = None,
    katago: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="KataGo's GTP command, likewise.")
    ] = None,
    sgf: SgfPaths = None,
    rounds: Annotated[int, typer.Option(min=1, help="Alternating rounds for each row.")] = 3,
    seconds: Annotated[float, typer.Option(min=0.01, help="The length of one timing.")] = 1.0,
    device: Annotated[
        str, typer.Option(metavar="D", help="auto, cpu, cuda, cuda:N or mps.")
    ] = "auto",
    check: Annotated[
        bool, typer.Option("--check", help="Only check each path on the device against fp32.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure the speed of this machine. With --sgf it also times `data build` on those games."""
    from alphago.run.config import DeviceOptions
    from alphago.run.settings import parse
    from alphago.study.bench import run_bench
    from alphago.study.bench.check import run_checks

    parse(DeviceOptions, {"device": device}, "--device")
    if check:
        checks = run_checks(player, device)
        if as_json:
            print_json(checks.as_json())
        else:
            print(checks)
        if not checks.passed:
            raise AlphaGoError(f"{checks.device} does not agree with the reference")
        return
    result = run_bench(
        player,
        pachi=pachi,
        katago=katago,
        sources=sgf or (),
        device=device,
        rounds=rounds,
        seconds=seconds,
    )
    if as_json:
        print_json(result.as_json())
    else:
        print(result)
