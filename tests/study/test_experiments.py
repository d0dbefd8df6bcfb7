import json
import shlex
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from alphago.arena.standings import Tally
from alphago.cli import build_app
from alphago.datasets.positions import Positions
from alphago.datasets.shards import read_dataset
from alphago.errors import AlphaGoError
from alphago.run.folder import Run
from alphago.study.experiments import EXPERIMENTS, foresight, matches, peer, run_experiments
from alphago.study.experiments.foresight import one_position_each, squared_errors
from alphago.study.experiments.overfitting import whole_games

BRIEF = {"games": 2, "seconds": 0.002, "steps": 6, "workers": 1}


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(foresight, "ROLLOUTS", 6)
    monkeypatch.setattr(matches, "VISITS", (2, 4, 8))


def test_a_run_gives_every_plot_and_one_page(run_folder):
    folder = run_folder.rename(run_folder.with_name("<i>run"))
    evidence = run_experiments(Run.open(folder), **BRIEF)
    findings = {finding.name: finding for finding in evidence.findings}
    assert evidence.left_out == {
        "threads": "it needs two cores",
        "pachi": "it needs --pachi COMMAND",
    }
    assert {*findings, "threads", "pachi"} == set(EXPERIMENTS)
    assert [point.x for point in findings["variants"].curves["Ours"]] == list(matches.PAPER_ELO)
    assert len(findings["agreement"].curves["Checkpoints"]) == 3
    assert all(points[-1].x == 6 for points in findings["overfitting"].curves.values())
    rollouts = findings["selfplay"].curves["Uniform rollouts"]
    assert rollouts[-1].y < rollouts[0].y

    page = evidence.page.read_text()
    assert "&lt;i&gt;run" in page
    assert "<i>" not in page
    for name, finding in findings.items():
        assert (folder / "experiments" / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert f'id="{name}"' in page
        assert finding.report is None or finding.report.exists()

    again = run_experiments(Run.open(folder), only=["variants", "overfitting"], **BRIEF)
    assert again.findings == [findings["variants"], findings["overfitting"]]


def test_without_a_run_the_shipped_networks_are_drawn(tmp_path):
    options = ["--size", "5", "--games", "1", "--seconds", "0.002", "--workers", "1", "--json"]
    result = CliRunner().invoke(build_app(), ["experiments", "--out", str(tmp_path), *options])
    printed = json.loads(result.stdout)
    assert list(printed["findings"]) == ["variants", "selfplay", "visits"]
    assert list(printed["left_out"]) == ["experts", "agreement", "overfitting", "threads", "pachi"]
    assert printed["page"] == str(tmp_path / "index.html")


def test_threads_double_up_to_the_cores(run_folder):
    if matches.cores() < 2:
        pytest.skip("it needs two cores")
    brief = BRIEF | {"games": 1, "workers": 2}
    [finding] = run_experiments(Run.open(run_folder), only=["threads"], **brief).findings
    assert [point.x for point in finding.curves["Search"]] == [1, 2]


def test_each_bare_policy_plays_pachi_and_nobody_else(run_folder):
    stand_in = shlex.join([sys.executable, "-m", "alphago", "gtp", "random"])
    evidence = run_experiments(Run.open(run_folder), only=["pachi"], pachi=stand_in, **BRIEF)
    [finding] = evidence.findings
    assert [point.x for point in finding.curves["Ours"]] == ["supervised", "reinforced"]
    assert all(point.low <= point.y <= point.high for point in finding.curves["Ours"])
    assert len(list(finding.report.parent.rglob("*.sgf"))) == 4


@pytest.mark.parametrize(("wins", "low", "high"), [(0, 0, 0.161), (10, 0.299, 0.701)])
def test_a_share_of_twenty_games_has_wilsons_interval(wins, low, high):
    point = peer.share_won("", Tally(20, wins, 0, 20 - wins))
    assert (point.low, point.high) == pytest.approx((low, high), abs=1e-3)


def test_a_stretch_takes_one_position_from_each_game_that_is_long_enough(trained):
    games = read_dataset(trained / "selfplay")
    first = int(np.median(games.lengths))
    positions = Positions(one_position_each(games, first, first + 4))
    assert len(positions) == len(set(positions.games)) == (games.lengths > first).sum()
    assert ((first <= positions.plies) & (positions.plies < first + 4)).all()
    assert (positions.plies < positions.table.lengths).all()
    everything = np.arange(len(positions))
    assert (squared_errors(lambda sample: -sample.results(), positions, everything) == 4).all()


def test_whole_games_keep_a_position_for_each_move_and_none_for_a_set_up_stone(trained):
    games = read_dataset(trained / "selfplay")
    games = replace(games, setup=games.setup + 2)
    moves = [move for number in range(3) for move in games.game(number).moves]
    positions = Positions(whole_games(games, positions=len(moves)))
    sample = positions.draw(np.arange(len(positions)))
    assert [position.to_play for position in sample.positions] == [move.colour for move in moves]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": ["visit"]}, "visits"),
        ({"only": ["overfitting"]}, "needs a run with a selfplay stage"),
        ({"pachi": "no-such-engine", "only": ["visits"]}, "cannot start"),
        ({"size": 9}, "has the size 5"),
        ({"seconds": 0}, "positive number of seconds"),
    ],
)
def test_what_cannot_be_done_is_named(run_folder, options, message):
    shutil.rmtree(run_folder / "selfplay")
    with pytest.raises(AlphaGoError, match=message):
        run_experiments(Run.open(run_folder), **BRIEF | options)


def test_a_missing_run_is_refused_and_not_made(tmp_path):
    with pytest.raises(AlphaGoError, match="there is no run"):
        run_experiments(Run.open(tmp_path / "typo"))
    assert not (tmp_path / "typo").exists()
