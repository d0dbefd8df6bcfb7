import json

import numpy as np
from sample_records import FORMS, alphago_data, random_game, random_sgf

from alphago.datasets.actions import pack
from alphago.datasets.shards import write_shard
from alphago.datasets.table import GameTable
from alphago.go.game import Game, to_rows
from alphago.records.sources import read_records


def test_show_draws_the_board_and_says_what_was_understood():
    shown = alphago_data("show", FORMS / "komi-fox-375.sgf").stdout
    assert "19 . . . . .(O). ." in shown
    assert "KM[375] was read as 7.5 points" in shown
    assert "White won" in shown


def test_show_prints_the_good_games_as_json_and_fails_for_the_bad(tmp_path):
    (tmp_path / "a.sgf").write_text("(;SZ[9];B[aa])(;SZ[9];B[aa];W[aa])")
    done = alphago_data("show", tmp_path / "a.sgf", "--json")
    assert [game["moves"] for game in json.loads(done.stdout)] == [["B A9"]]
    assert done.returncode == 1
    assert done.stderr.endswith("a.sgf#2: move 2, W A9, is illegal: the point is occupied\n")


def test_build_takes_awkward_paths_on_two_workers_and_is_then_done(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for seed in range(2):
        (tmp_path / f"棋譜 {seed}.sgf").write_bytes(random_sgf(seed))
    command = ["build", "~/мой run", "--sgf", "~/棋譜 0.sgf", "~/棋譜 1.sgf", "--workers", 2]
    assert json.loads(alphago_data(*command, "--json").stdout)["games"] == 2
    assert f"{tmp_path}/мой run/data: 2 games on 9×9, 40 positions (done" in (
        alphago_data(*command).stdout
    )


def test_export_writes_a_file_for_each_search_game(tmp_path):
    run, out = tmp_path / "run", tmp_path / "out"
    assert "alphago selfplay search" in alphago_data("export", run, "--out", out).stderr
    counted = Game(9)
    for move in "E5", "pass", "pass":
        counted.play(move)
    games = [counted, random_game(1)]
    table = GameTable(
        9,
        actions=pack(*to_rows([move for game in games for move in game.moves]).T),
        lengths=np.array([len(game.moves) for game in games], np.int32),
        setup=np.zeros(2, np.int32),
        komi=np.full(2, 7.5, np.float32),
        result=np.array([1, -1], np.float32),
        key=np.arange(2, dtype=np.uint64),
        split=np.zeros(2, np.uint8),
    )
    write_shard(run / "search" / "0.h5", table)
    assert json.loads(alphago_data("export", run, "--out", out, "--json").stdout)["games"] == 2
    records = list(read_records([out]))
    assert [record.moves for record in records] == [game.moves for game in games]
    assert [(record.result, record.komi) for record in records] == [("B+73.5", 7.5), ("W+", 7.5)]
