"""`alphago analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from alphago.cli.options import AsJson, print_json

USUAL_VISITS = 400


def analyze(
    game: Annotated[Path, typer.Argument(metavar="GAME.sgf", help="The record. It is only read.")],
    player: Annotated[
        str,
        typer.Option(
            "--player",
            metavar="PLAYER",
            help=f"Who reviews, with {USUAL_VISITS} visits a move unless it has visits or seconds.",
        ),
    ] = "search",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="[default: GAME.reviewed.sgf]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Review a game: win rates, the largest mistakes and better lines, as SGF and a picture."""
    from alphago.players.load import create_player
    from alphago.players.spec import parse_spec
    from alphago.study.analyze_file import review_file
    from alphago.study.analyze_sgf import describe_mistakes

    spec = parse_spec(player)
    if spec.kind in ("search", "uct") and "seconds" not in spec.keys:
        spec.keys.setdefault("visits", str(USUAL_VISITS))
    with create_player(spec) as reviewer:
        review, sgf, picture = review_file(game, reviewer, out)
    if as_json:
        print_json(review.as_json() | {"sgf": str(sgf), "picture": str(picture)})
    else:
        print(*describe_mistakes(review), f"Wrote {sgf} and {picture}", sep="\n")
