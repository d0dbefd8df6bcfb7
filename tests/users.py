"""What a user's program can lean on, found through the command line and `alphago.__all__` alone.

`python tests/users.py > tests/release/COMMIT/surface.json` pins a release that is installed.
"""

import contextlib
import inspect
import io
import json
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from unittest import mock

import typer

import alphago
from alphago import cli

ROOT = Path(__file__).parents[1]
KINDS = ("search", "policy", "value", "rollout", "uct", "alphabeta", "random")
NAMED_BY_USERS = ("against", "elo", "curves", "skipped", "left_out")
"""JSON objects whose keys are players, generations and the like, and so are no fields."""


def command(*arguments):
    """Run the command line in this process, and return what it printed."""
    printed = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["alphago", *map(str, arguments)]),
        contextlib.redirect_stdout(printed),
    ):
        try:
            cli.main()
        except SystemExit as end:
            if end.code:
                raise AssertionError(f"{arguments}: {end.code}") from None
    return printed.getvalue()


def report(*arguments):
    return json.loads(command(*arguments, "--json"))


def python_names():
    """Each public name and attribute, with the parameters of those that can be called."""
    found = {}
    for name in alphago.__all__:
        value = getattr(alphago, name)
        found[name] = _parameters(value)
        if inspect.isclass(value) and not issubclass(value, Exception):
            own = [base for base in value.__mro__ if base.__module__.startswith("alphago")]
            members = {m for base in own for m in (*vars(base), *inspect.get_annotations(base))}
            for member in sorted(m for m in members if not m.startswith("_")):
                found[f"{name}.{member}"] = _parameters(getattr(value, member, None))
    game = alphago.Game(5)
    candidate = alphago.load_player("uct,visits=9").analyze(game).candidates[0]
    for name, instance in (("Game", game), ("Candidate", candidate)):
        found |= {f"{name}.{member}": [] for member in vars(instance) if member[0] != "_"}
    return found


def _parameters(value):
    is_ours = inspect.isclass(value) and "__init__" in vars(value)
    if not (inspect.isfunction(value) or is_ours):
        return []
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(value).parameters.values()
    ]


def flags(group=None, path="alphago"):
    """Every command, each of its options, and each choice of an argument."""
    group = group or typer.main.get_command(cli.build_app())
    found = [path]
    for parameter in group.params:
        words = [*parameter.opts, *parameter.secondary_opts]
        found += [f"{path} {word}" for word in words if word.startswith("-")]
        if parameter.param_type_name == "argument" and "|" in (parameter.metavar or ""):
            found += [f"{path} {choice}" for choice in parameter.metavar.split("|")]
    for name, inner in getattr(group, "commands", {}).items():
        found += flags(inner, f"{path} {name}")
    return found


def make_targets():
    return re.findall(r"^([a-z]+):.*## ", (ROOT / "Makefile").read_text(), re.MULTILINE)


def gtp_commands():
    engine = [sys.executable, "-m", "alphago", "gtp", "random"]
    return subprocess.check_output(engine, input="list_commands\n", text=True).strip("= \n").split()


def json_fields(folder):
    """The dotted path of every field that a command prints."""
    from tiny_runs import TINY

    (folder / "tiny.toml").write_text(TINY)
    run, games, one = folder / "run", folder / "match" / "games", ("--workers", 1)
    match = ("tournament", "random", "b=random,seed=1", "--size", 5, "--out", games.parent, *one)
    reports = {"tournament": report(*match, "--games", 40, "--sprt", "0,1", "--clock", 600)}
    tiny = ("--config", folder / "tiny.toml", "--sgf", games, *one)
    zero = ("--set", "zero.games=2", "--set", "zero.visits=4", *one)
    loop = ("size=5", "zero.generations=1", "zero.match_games=2", "tournament.games=0")
    loop = [word for setting in loop for word in ("--set", setting)]
    game = sorted(games.iterdir())[0]
    for name, arguments in {
        "data build": ("data", "build", run, *tiny),
        "data show": ("data", "show", game),
        "pipeline": ("pipeline", run, *one),
        "selfplay search": ("selfplay", "search", run, *zero),
        "train zero": ("train", "zero", run),
        "data export": ("data", "export", run, "--out", folder / "exported"),
        "zero loop": ("pipeline", folder / "zero", "--config", "zero-9x9", *zero, *loop),
        "evaluate": ("evaluate", f"policy:{run}", "--sgf", game),
        "analyze": ("analyze", game, "--player", "uct,visits=40", "--out", folder / "review.sgf"),
        "experiments": ("experiments", run, "--only", "overfitting", "--steps", 2),
        "bench": ("bench", run, "--sgf", games, "--rounds", 1, "--seconds", 0.01),
    }.items():
        reports[name] = report(*arguments)
    return sorted(set(_paths(reports, "")))


def _paths(value, path):
    if isinstance(value, list):
        for item in value:
            yield from _paths(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = f"{path}.{'*' if path.endswith(NAMED_BY_USERS) else key}".lstrip(".")
            yield from (inner, *_paths(item, inner))


def config_keys(run):
    """Every key that a run keeps, with its value as text."""
    stored = tomllib.loads((run / "config.toml").read_text())
    groups = {name: group for name, group in stored.items() if isinstance(group, dict)}
    keys = {key: value for key, value in stored.items() if key not in (*groups, "version")}
    keys |= {f"{name}.{key}": x for name, group in groups.items() for key, x in group.items()}
    return {key: str(value) for key, value in keys.items()}


def spec_keys():
    """Each kind's keys, with a value that it takes. Only pinning looks inside the package."""
    from importlib import import_module

    fields = {kind: import_module(f"alphago.players.{kind}").Options.model_fields for kind in KINDS}
    return {
        kind: {key: str(1 if f.default is None else f.default) for key, f in fields[kind].items()}
        for kind in KINDS
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        surface = {
            "python": python_names(),
            "flags": flags(),
            "make": make_targets(),
            "gtp": gtp_commands(),
            "spec keys": spec_keys(),
            "json": json_fields(Path(scratch)),
            "config keys": config_keys(Path(scratch, "run")),
            "configs": sorted(path.stem for path in ROOT.glob("configs/*.toml")),
            "data": sorted(str(p.relative_to(ROOT)) for p in ROOT.glob("data/*x*/*/*.safetensors")),
        }
    print(json.dumps(surface, indent=1))
