"""`alphago tune`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from alphago.cli.options import AsJson, RayAddress, Workers, print_json


def tune(
    player: Annotated[
        str, typer.Argument(metavar="PLAYER", help="With a budget, as in visits=200.")
    ],
    keys: Annotated[
        list[str] | None,
        Option("--key", metavar="KEY=LOW:HIGH", help="A key to fit. May be repeated."),
    ] = None,
    against: Annotated[
        str | None, Option(metavar="PLAYER", help="The opponent. [default: PLAYER as it is]")
    ] = None,
    size: Annotated[int, Option(help="Board size.")] = 9,
    komi: float = 7.5,
    games: Annotated[int, Option(help="In all. A fifth of them check the answer.")] = 3000,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to begin or continue.")] = Path(
        "tournaments/tuning"
    ),
    seed: Annotated[int, Option(min=0, max=2**31, help="Of the optimiser and the games.")] = 0,
    workers: Workers = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Fit a player's keys by playing matches."""
    from alphago.arena import tuning

    tuned = tuning.tune(
        player,
        keys or [],
        against=against,
        size=size,
        komi=komi,
        games=games,
        out=out,
        seed=seed,
        workers=workers,
        ray=ray,
    )
    ours, theirs = tuned.match[tuning.TUNED], tuned.match[tuning.OPPONENT]
    if as_json:
        keys_found = {key: float(value) for key, value in tuned.keys.items()}
        print_json({"spec": str(tuned.spec), "keys": keys_found, "match": tuned.match.as_json()})
        return
    verdict = "a gain" if ours.low > theirs.high else "no gain that chance would not explain"
    print(tuned.spec)
    print(f"It scored {ours.share:.1%} in {ours.games:,} fresh games: {verdict}.")
