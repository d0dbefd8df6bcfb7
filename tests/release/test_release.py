"""The users of each release, whose programs and files must keep working. Never change a sample."""

import json
import shutil
from pathlib import Path

import pytest
import users
from starlette.testclient import TestClient
from users import command, report

from alphago import Game, load_player
from alphago.run.config_files import shipped
from alphago.run.folder import Run
from alphago.web.app import create_app
from alphago.web.turns import Turns

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path, monkeypatch):
    """What the release offered. The working folder is a copy of what it stored."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "stored"))
    return json.loads(Path("surface.json").read_text())


def test_python_names_take_the_same_arguments(release):
    now = users.python_names()
    for name, parameters in release["python"].items():
        assert now[name][: len(parameters)] == parameters, name
        assert all(default for _, _, default in now[name][len(parameters) :]), name


def test_commands_flags_and_targets_are_still_there(release):
    assert set(release["flags"]) <= set(users.flags())
    assert set(release["make"]) <= set(users.make_targets())
    assert set(release["gtp"]) <= set(users.gtp_commands())


def test_routes_are_still_there():
    with load_player("random") as player:
        client = TestClient(create_app(player, Turns()), "http://127.0.0.1")
        assert client.get("/api/player").status_code == 200
        for route in ("new", "board", "count", "load", "save", "move", "analysis"):
            assert client.post(f"/api/{route}", json={}).status_code == 400


def test_every_key_of_a_spec_is_taken(release):
    for kind, keys in release["spec keys"].items():
        with load_player(kind + "".join(f",{key}={x}" for key, x in keys.items())) as player:
            assert Game(5).is_legal(player.choose(Game(5)).move)


def test_every_key_and_configuration_is_taken(release):
    settings = [f"{key}={value}" for key, value in release["config keys"].items()]
    assert Run.open("new", None, settings).config.size == 5
    assert all(Run.open("new", name) for name in release["configs"])


def test_every_shipped_file_still_plays(release):
    for name in release["data"]:
        kind = "rollout" if "rollout" in name else "policy"
        with load_player(f"{kind}:{shipped('data').parent / name}") as player:
            assert Game(9).is_legal(player.choose(Game(9)).move)


def test_every_json_field_is_still_printed(release, tmp_path, monkeypatch):
    monkeypatch.setattr("alphago.study.bench.SIZES", (5,))
    monkeypatch.setattr("alphago.study.bench.at_scale", lambda *_: [])
    assert set(release["json"]) <= set(users.json_fields(tmp_path))


def test_a_zero_run_goes_on_with_its_optimiser_its_games_and_its_matches(release, capsys):
    zero = report("pipeline", "zero", "--set", "zero.generations=2", "--workers", 1)["stages"][
        "zero"
    ]
    assert "generation 2: training on cpu, from step 9" in capsys.readouterr().err
    assert (zero["generations"], zero["games"], list(zero["elo"])) == (2, 8, ["0", "1", "2"])
    assert report("data", "export", "zero", "--out", "games")["games"] == 8


def test_a_tournament_goes_on_with_the_same_players(release):
    stored = json.loads(Path("tournament/tournament.json").read_text())
    players = [f"{player['name']}={player['spec']}" for player in stored["players"]]
    before = Path("tournament/games.jsonl").read_text()
    command("tournament", *players, "--size", 5, "--games", 4, "--out", "tournament", "--workers=1")
    after = Path("tournament/games.jsonl").read_text()
    assert after.startswith(before)
    assert after.count("\n") == 2 * before.count("\n")
