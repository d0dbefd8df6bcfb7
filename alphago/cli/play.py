"""`alphago play`."""

import sys
from typing import Annotated

import typer


def play(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="The opponent.")] = "search",
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8019,
    browser: Annotated[bool, typer.Option(help="Open the page, when run in a terminal.")] = True,
) -> None:
    """Play on a board in the browser, and watch the search think."""
    from alphago.console import say
    from alphago.players.load import load_player
    from alphago.web.server import BoardServer

    with load_player(player) as opponent:
        server = BoardServer(opponent, host, port)
        say(f"The board is at {server.url}  (Ctrl-C stops it)")
        if browser and sys.stderr.isatty():
            typer.launch(server.url)
        server.serve_until_stopped()
