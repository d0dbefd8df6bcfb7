"""The arguments and options that several commands take."""

import json
import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="The folder of the run.")]
ConfigName = Annotated[
    str | None,
    typer.Option(
        "--config",
        metavar="NAME|FILE",
        help="A preset, such as demo, 9x9, 19x19-gpu or zero-9x9, or a TOML file.",
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one setting. May be repeated."),
]
SgfPaths = Annotated[
    list[Path] | None,
    typer.Option("--sgf", metavar="PATH", help="A file, folder, .zip or .tgz. May be repeated."),
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Busy threads to use. [default: one for each core]")
]
RayAddress = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Play the games on a Ray cluster.")
]
_until_the_result = ExitStack()


def _reserve_output(context: typer.Context, as_json: bool) -> bool:
    """What libraries print, as Ray does when a node dies, must not spoil the JSON."""
    if as_json:
        context.with_resource(_until_the_result).enter_context(redirect_stdout(sys.stderr))
    return as_json


AsJson = Annotated[
    bool,
    typer.Option("--json", callback=_reserve_output, help="Print the result as one JSON value."),
]


def print_json(value: Any) -> None:
    """Print a command's whole standard output."""
    _until_the_result.close()
    print(json.dumps(value, indent=2, allow_nan=False))
