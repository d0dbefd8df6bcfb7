"""`alphago gtp` and `alphago analysis`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated, BinaryIO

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
    name_reply: Annotated[
        str, typer.Option(metavar="TEXT", help="The answer to `name`, for clients that go by it.")
    ] = "alphago",
    rules: Annotated[
        str | None,
        typer.Option(
            "--rules", metavar="RULES", help="Until the client names others. [default: chinese]"
        ),
    ] = None,
) -> None:
    """Speak GTP on standard input and output, for Go clients and servers."""
    from alphago.go.rules import Rules
    from alphago.gtp.session import serve
    from alphago.players.spec import parse_spec

    spec, named = parse_spec(player), Rules.parse(rules) if rules else None

    def load() -> "Player":
        from alphago.players.load import create_player

        return create_player(spec)

    with _standard_streams() as (source, sink):
        serve(
            load, source, sink, version=version_reply, name=name_reply, ponder=ponder, rules=named
        )


def analysis(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="Who analyses.")] = "search",
) -> None:
    """Speak KataGo's JSON analysis protocol on standard input and output, as KaTrain needs."""
    from alphago.gtp.analysis_engine import USUAL_VISITS, AnalysisEngine
    from alphago.players.load import load_player
    from alphago.players.thinker import as_thinker

    with _standard_streams() as (source, sink), load_player(player) as loaded:

        def write_line(line: str) -> None:
            sink.write(f"{line}\n".encode())

        thinker = as_thinker(loaded)
        visits, seconds = thinker.budget
        visits = visits if visits or seconds else USUAL_VISITS
        AnalysisEngine(thinker, write_line, visits, seconds).serve(source)


@contextmanager
def _standard_streams() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    # Python cannot shut down while a thread waits on `sys.stdin`, so that one gets its own file.
    source = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    with (
        open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as sink,
        redirect_stdout(sys.stderr),
    ):
        yield source, sink
