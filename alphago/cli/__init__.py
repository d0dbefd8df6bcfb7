"""The command line. A command parses, calls and prints; it imports its work only when it runs."""

import errno
import os
import sys
from argparse import ArgumentParser
from typing import Annotated

import typer

from alphago import __version__
from alphago.cli import gtp
from alphago.errors import AlphaGoError
from alphago.imports import allow

INTERRUPTED = 130


def _version(asked: bool) -> None:
    if asked:
        print(f"alphago {__version__}")
        raise typer.Exit


def build_app() -> typer.Typer:
    """Gather the commands."""
    from alphago.cli import (
        analyze,
        data,
        experiments,
        mcts,
        play,
        runs,
        stages,
        study,
        tournament,
        tune,
    )

    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def alphago(
        version: bool = typer.Option(
            False, "--version", callback=_version, is_eager=True, help="Print the version."
        ),
        allowed: Annotated[
            list[str] | None,
            typer.Option(
                "--allow",
                metavar="MODULE:NAME",
                help="Let runs and weights use this code of yours. Any command takes it.",
            ),
        ] = None,
    ) -> None:
        """Train AlphaGo's networks, compare them, and play against them."""
        allow(*(name for names in allowed or () for name in names.split(",")))

    app.command()(stages.pipeline)
    app.add_typer(data.app, name="data")
    app.command()(stages.train)
    app.command()(stages.selfplay)
    app.command()(runs.status)
    app.command()(runs.export)
    app.command()(study.evaluate)
    app.command()(tournament.tournament)
    app.command()(tune.tune)
    app.command()(gtp.gtp)
    app.command()(gtp.analysis)
    app.command()(play.play)
    app.command()(analyze.analyze)
    app.command()(study.bench)
    app.command()(experiments.experiments)
    app.command()(mcts.mcts)
    return app


def _allowed_first(words: list[str]) -> list[str]:
    """`--allow` may stand anywhere, though only the first level of commands reads it."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, prog="alphago")
    parser.add_argument("--allow", action="append", default=[])
    known, rest = parser.parse_known_args(words)
    return [*(f"--allow={name}" for name in known.allow), *rest]


def main() -> None:
    """Run the command line. A user's mistake is one message, with no traceback."""
    # By default torch's idle threads spin for milliseconds, which on a busy machine starves the
    # very threads that they wait for.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    try:
        # Go clients wait for `name`, and setting up the parser is a third of that wait.
        if sys.argv[1:2] == ["gtp"] and len(sys.argv) <= 3 and not sys.argv[-1].startswith("-"):
            gtp.gtp(sys.argv[2] if sys.argv[2:] else "search")
        else:
            build_app()(_allowed_first(sys.argv[1:]), prog_name="alphago")
    except AlphaGoError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        advice = ". Free some space and run it again." if error.errno == errno.ENOSPC else ""
        sys.exit(f"error: {error.strerror or error}{where}{advice}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
