"""The user's own networks, heads and players, which only the user's word lets in."""

import json
import subprocess
import sys

import pytest

from alphago import AlphaGoError, load_player
from alphago.run.folder import Run

MINE = """
import pathlib
from torch import nn
from alphago import Choice, Player

pathlib.Path("imported").touch()

class Net(nn.Module):
    def __init__(self, planes, size):
        super().__init__()
        self.body = nn.Sequential(nn.Conv2d(planes, 2, 1), nn.BatchNorm2d(2), nn.Flatten())
        self.out = nn.Linear(2 * size**2, size**2 + 2)

    def forward(self, planes, komi):
        out = self.out(self.body(planes))
        return {"policy": out[:, 1:], "value": out[:, 0] + komi / 100}

def small(outputs, batch):
    return 0.01 * outputs["policy"].square().mean()

class Fixed(Player):
    def __init__(self, move="pass", times: int = 1):
        self.move, self.times = move, times

    def choose(self, game, clock=None):
        return Choice(self.move if len(game.moves) < self.times else "resign")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my_parts.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    return tmp_path


def alphago(line):
    command = [sys.executable, "-m", "alphago", *line.split()]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_an_own_network_learns_from_itself_and_is_opened_only_by_leave(folder):
    settings = (
        "size=5 zero.generations=2 zero.games=2 zero.visits=2 zero.match_games=0 zero.average=2 "
        "tournament.games=0 network.architecture=my_parts:Net network.heads=my_parts:small"
    )
    done = alphago(
        "pipeline run --config zero-7x7 --workers 2 --json --set "
        + settings.replace(" ", " --set ")
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["stages"]["zero"]["train"]["small"] > 0

    (folder / "imported").unlink()
    match = "tournament search:run,visits=2 random --size 5 --games 1 --workers 1"
    assert "--allow my_parts:Net" in alphago(match).stderr
    assert "done" in alphago("status run").stdout
    assert not (folder / "imported").exists()
    assert alphago(f"{match} --allow my_parts:Net").returncode == 0


def test_an_own_player_gets_its_keys_by_their_types(folder):
    player = load_player("python:my_parts:Fixed,move=C3,times=2")
    assert (player.move, player.times) == ("C3", 2)


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ("python:my_parts", "needs a class"),
        ("python:my_parts:Gone", "cannot import"),
        ("python:my_parts:Net", "not a subclass"),
        ("python:my_parts:Fixed,times=often", "cannot take these keys"),
        ("python:my_parts:Fixed,colour=1", "cannot take these keys"),
    ],
)
def test_a_mistake_in_naming_one_gets_advice(folder, spec, advice):
    with pytest.raises(AlphaGoError, match=advice):
        load_player(spec)


@pytest.mark.parametrize("name", ["zero-7x7", "zero-13x13", "zero-19x19"])
def test_a_zero_preset_is_for_the_board_in_its_name(folder, name):
    assert f"x{Run.open('run', name).config.size}" in name
