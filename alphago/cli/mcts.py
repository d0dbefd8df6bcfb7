"""`alphago mcts`."""

from pathlib import Path
from typing import Annotated

import typer

from alphago.cli.options import AsJson, print_json


def mcts(
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME",
            help="noughts, dice, puzzle, three, cards, go, platform, or your own MODULE:NAME.",
        ),
    ],
    players: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PLAYER...",
            help="human, random, minimax, alphabeta, expectimax, uct, epsilon_greedy, puct, "
            "best_of_n, best_rollout, multi_agent, single_player, max_n, paranoid, "
            "sparse_sampling or ismcts, with arguments as in uct,simulations=200,c=2.",
        ),
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=1, help="Compare the players over so many games.")
    ] = None,
    draw: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write a page that steps through a search, or for platform a GIF."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the deals, the dice and the levels.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Play small games by minimax, UCT and their kin, compare those, or watch a tree grow."""
    from alphago.console import say
    from alphago.study.lessons import Lesson, describe

    lesson = Lesson(game, players or [], seed)
    if game == "platform":
        report = lesson.run_levels(games or 1, draw)
    elif draw or games:
        if draw:
            lesson.draw(draw)
            say(f"Wrote {draw}")
        report = lesson.compare(games) if games else {"page": str(draw)}
    else:
        report = lesson.show(print, typer.prompt)
    if as_json:
        print_json(report)
    elif "games" in report:
        print(describe(report))
