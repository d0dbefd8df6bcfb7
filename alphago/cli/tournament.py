"""`alphago tournament`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from alphago.cli.options import AsJson, RayAddress, Workers, print_json
from alphago.errors import AlphaGoError

if TYPE_CHECKING:
    from alphago.run.folder import Run

GAMES = 20
SPRT_GAMES = 400


def tournament(
    players: Annotated[
        list[str] | None,
        typer.Argument(metavar="PLAYER...", help="[NAME=]KIND[:SOURCE][,KEY=VALUE]..."),
    ] = None,
    size: Annotated[int | None, Option(help="Board size. [default: the run's, or 9]")] = None,
    games: Annotated[
        int | None,
        Option(help=f"Games for each pair. [default: {GAMES}, or {SPRT_GAMES} with --sprt]"),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The folder to begin or continue. [default: in tournaments/]"),
    ] = None,
    run: Annotated[
        Path | None, Option("--run", metavar="RUN", help="Enter this run's players.")
    ] = None,
    checkpoints: Annotated[
        list[str] | None,
        Option(
            metavar="PLAYER",
            help="Enter a stage's checkpoints, as in policy:RUN/policy. May be repeated.",
        ),
    ] = None,
    every: Annotated[
        int, Option(min=1, metavar="N", help="Only every N-th checkpoint, and the last.")
    ] = 1,
    gauntlet: Annotated[
        bool, Option("--gauntlet", help="Play only the first player against the rest.")
    ] = False,
    sprt: Annotated[
        str | None,
        Option(
            metavar="ELO0,ELO1",
            help="Stop once it is clear which gain, as in 0,50, the first of two players has.",
        ),
    ] = None,
    anchor: Annotated[
        str | None, Option(metavar="NAME=ELO", help="Pin a player's rating. [default: average 0]")
    ] = None,
    komi: Annotated[
        float | None, Option(help="[default: the run's, or 7.5; with a handicap 0.5]")
    ] = None,
    handicap: Annotated[int, Option(help="Black's stones on the standard points.")] = 0,
    clock: Annotated[
        str | None,
        Option(
            metavar="SECONDS",
            help="300 is sudden death, 300+3x10 byo-yomi, 300+60/10 Canadian. [default: none]",
        ),
    ] = None,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="With no clock, a player silent this long has hung.")
    ] = 120,
    openings: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Start from these SGF records. May be repeated."),
    ] = None,
    opening_moves: Annotated[
        int | None,
        Option(
            metavar="N", help="Moves in an opening; 0 for none. [default: 4, or a record's all]"
        ),
    ] = None,
    seed: Annotated[int, Option(help="Of the openings and the players.")] = 0,
    workers: Workers = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Play games between players, and rate them."""
    from alphago.arena.entrants import Entrant, checkpoints_of, players_of, terms_of
    from alphago.arena.table import print_standings
    from alphago.arena.tournament import run_tournament

    entered: list[str | Entrant] = list(players or [])
    usual_size, usual_komi = 9, 7.5
    if run:
        opened = _existing(run)
        usual_size, usual_komi = opened.config.size, opened.config.komi
        entered += players_of(opened)
    earlier = [each for stage in checkpoints or [] for each in checkpoints_of(stage, every)]
    if earlier and not run:
        usual_size, usual_komi = terms_of(earlier[0])
    entered += earlier
    standings = run_tournament(
        entered,
        size=usual_size if size is None else size,
        games=(SPRT_GAMES if sprt else GAMES) if games is None else games,
        out=out,
        under=(run or Path()) / "tournaments",
        komi=(0.5 if handicap else usual_komi) if komi is None else komi,
        handicap=handicap,
        clock=clock,
        seed=seed,
        openings=openings or (),
        opening_moves=opening_moves,
        gauntlet=gauntlet,
        sprt=None if sprt is None else _bounds(sprt),
        anchor=None if anchor is None else _anchor(anchor),
        timeout=timeout,
        workers=workers,
        ray=ray,
    )
    if as_json:
        print_json(standings.as_json())
    else:
        print_standings(standings)


def _existing(folder: Path) -> "Run":
    from alphago.run.files import expanded
    from alphago.run.folder import CONFIG, Run

    if not (expanded(folder) / CONFIG).exists():
        raise AlphaGoError(f"{folder} is not a run. Make one with: alphago pipeline {folder}")
    return Run.open(folder)


def _bounds(text: str) -> tuple[float, float]:
    low, _, high = text.partition(",")
    complaint = f"--sprt takes two gains in Elo, as in 0,50, not {text!r}"
    return _elo(low, complaint), _elo(high, complaint)


def _anchor(text: str) -> tuple[str, float]:
    name, _, elo = text.rpartition("=")
    complaint = f"--anchor takes NAME=ELO, as in random=0, not {text!r}"
    if not name:
        raise AlphaGoError(complaint)
    return name.strip(), _elo(elo, complaint)


def _elo(text: str, complaint: str) -> float:
    try:
        elo = float(text)
    except ValueError:
        elo = math.nan
    if not abs(elo) <= 1e6:
        raise AlphaGoError(complaint)
    return elo
