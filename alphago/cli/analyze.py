"""`alphago analyze`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from alphago.cli.options import AsJson, print_json
from alphago.errors import AlphaGoError

_ARCHIVE = re.compile(r"\.(zip|tar(\.\w+)?|tgz|tbz2?|txz)$", re.IGNORECASE)


def analyze(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="A record, or folders and archives of them."),
    ],
    player: Annotated[
        str,
        typer.Option(
            "--player",
            metavar="PLAYER",
            help="Who reviews, with 400 visits a move unless it has visits or seconds.",
        ),
    ] = "search",
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="[default: GAME.reviewed.sgf, or NAME.reviewed/]"),
    ] = None,
    komi: Annotated[
        float | None, typer.Option(min=-1000, max=1000, help="In place of the record's.")
    ] = None,
    rules: Annotated[
        str | None,
        typer.Option(
            "--rules", metavar="RULES", help="Such as japanese, in place of the record's."
        ),
    ] = None,
    colour: Annotated[
        str | None, typer.Option(metavar="black|white", help="List only this side's mistakes.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="POINTS",
            help="List every loss of so many. [default: the 8 largest from 3]",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Review games: the lead, the mistakes in points and better lines, as SGF and a picture."""
    from rich.console import Console

    from alphago.console import say
    from alphago.go.rules import Rules
    from alphago.go.vertex import Colour
    from alphago.players.load import load_player
    from alphago.records.refusals import Skipped, printable
    from alphago.study.analyze_file import Wishes, review_all, review_file
    from alphago.study.analyze_text import describe_review, table_of

    side = Colour.parse(colour) if colour else None
    wishes = Wishes(komi, rules and Rules.parse(rules), side, threshold)
    with load_player(player) as reviewer:
        if len(paths) == 1 and not paths[0].is_dir() and not _ARCHIVE.search(paths[0].name):
            one = review_file(paths[0], reviewer, out, wishes)
            lines = [*describe_review(one.review, one.record), f"Wrote {one.sgf} and {one.picture}"]
            print_json(one.as_json()) if as_json else print(*lines, sep="\n")
            return
        done, skipped = [], []
        for each in review_all(paths, reviewer, out, wishes):
            if isinstance(each, Skipped):
                skipped.append({"name": each.name, "reason": each.message})
                say(f"Skipped {printable(each.name)}: {each.message}")
            else:
                done.append(each)
                for assumption in each.review.terms.assumed:
                    say(f"{each.name}: {assumption}")
    if not done:
        raise AlphaGoError(f"there is no game to review in {', '.join(map(str, paths))}")
    if as_json:
        games = [{"name": each.name} | each.as_json() for each in done]
        print_json({"games": games, "skipped": skipped})
    else:
        Console().print(table_of([(each.name, each.record, each.review) for each in done]))
        print(f"Losses are points a move. Wrote the reviews to {done[0].sgf.parent}")
