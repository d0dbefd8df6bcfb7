"""A run's search games as SGF files."""

from pathlib import Path

import numpy as np

from alphago.console import progress
from alphago.datasets.shards import shard_paths, tables_in
from alphago.go.game import Game
from alphago.go.vertex import PASS
from alphago.records.writing import to_sgf
from alphago.run.folder import Run

_PLAYER = "AlphaGo"


def export_games(run: Run, out: Path) -> int:
    """Write a file for each game, named by its number, and return how many there are."""
    folder = run.require("search")
    out.mkdir(parents=True, exist_ok=True)
    written = 0
    with progress("Writing games", len(shard_paths(folder))) as bar:
        for done, table in enumerate(tables_in(folder), 1):
            for index in range(len(table)):
                game = table.game(index)
                result = _result(game, float(table.result[index]))
                sgf = to_sgf(game, black=_PLAYER, white=_PLAYER, result=result)
                (out / f"game-{int(table.key[index]):07}.sgf").write_bytes(sgf)
            written += len(table)
            bar.update(done, f"{written:,} games")
    return written


def _result(game: Game, result: float) -> str:
    """RE. A shard stores only who won, so the margin is given only for a game played out."""
    if np.isnan(result):
        return "?"
    if result == 0:
        return "0"
    was_counted = [move.point for move in game.moves[-2:]] == [PASS, PASS]
    margin = game.score() * np.sign(result)
    return f"{'B' if result > 0 else 'W'}+" + (f"{margin:g}" if was_counted and margin > 0 else "")
