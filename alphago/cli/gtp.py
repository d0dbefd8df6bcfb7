"""`alphago gtp`."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from alphago import __version__

if TYPE_CHECKING:
    from alphago.players.player import Player


def gtp(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="Who plays.")] = "search",
    ponder: Annotated[bool, typer.Option("--ponder", help="Think on the opponent's time.")] = False,
    version_reply: Annotated[
        str, typer.Option(metavar="TEXT", help="The answer to `version`. Lizzie wants 0.17.")
    ] = __version__,
) -> None:
    """Speak GTP on standard input and output, for Go clients and servers."""
    from alphago.gtp.session import serve
    from alphago.players.spec import parse_spec

    spec = parse_spec(player)

    def load() -> "Player":
        from alphago.players.load import create_player

        return create_player(spec)

    # Python cannot shut down while a thread waits on `sys.stdin`, so that one gets its own file.
    source = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    with (
        open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as sink,
        redirect_stdout(sys.stderr),
    ):
        serve(load, source, sink, version=version_reply, ponder=ponder)
