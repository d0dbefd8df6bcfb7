import shutil

import pytest
from clusters import sealed, two_nodes

from alphago import AlphaGoError
from alphago.arena.entrants import Checkpoint, checkpoints_of
from alphago.arena.roster import Roster
from alphago.arena.tournament import run_tournament
from alphago.networks.weights import Description, Weights, write_weights
from alphago.run.folder import Run


def write_network(path, seed, **heads):
    import torch

    from alphago.networks.network import build_network

    torch.manual_seed(seed)
    description = Description("residual", 5, blocks=1, channels=16, **heads or {"has_policy": True})
    tensors = {name: t.numpy() for name, t in build_network(description).state_dict().items()}
    write_weights(path, Weights(description, tensors))


def make_run(path):
    Run.open(path, settings=["size=5"]).save()
    write_network(path / "policy/weights.safetensors", 0)
    for step in 100, 200, 300:
        write_network(path / f"policy/checkpoints/step-{step:08}.safetensors", step)
    return path


@pytest.fixture
def run(tmp_path):
    return make_run(tmp_path / "a run, lr=1")


def play(players, tmp_path, **options):
    usual = {"size": 5, "games": 2, "out": tmp_path / "out", "workers": 1}
    return run_tournament([*players, "random"], **usual | options)


def test_every_nth_generation_enters_and_the_last(tmp_path):
    for name in "0001", "0002", "0003", "0004", "0005", "best":
        (tmp_path / name).mkdir()
        (tmp_path / name / "weights.safetensors").touch()
    entrants = checkpoints_of(f"zero=search:{tmp_path},visits=9", every=2)
    assert [entrant.name for entrant in entrants] == ["zero@2", "zero@4", "zero@5"]
    assert entrants[0].checkpoint == Checkpoint("zero", "generation", 2)
    assert str(entrants[0].spec) == f"search:{tmp_path}/0002/weights.safetensors,visits=9"
    with pytest.raises(AlphaGoError, match="holds no checkpoints"):
        checkpoints_of(f"policy:{tmp_path}/0001")


def test_checkpoints_make_a_curve(run, tmp_path):
    standings = play(checkpoints_of(f"sl=policy:{run}/policy"), tmp_path)
    assert standings["sl@200"].checkpoint == Checkpoint("sl", "step", 200)
    page = (standings.folder / "report.html").read_text()
    assert "Elo against training step" in page
    assert page.count("<circle") == 3


def test_a_name_keeps_its_weights_though_they_move_or_other_stages_train(run, tmp_path):
    play([f"p=policy:{run}/"], tmp_path)
    write_network(run / "value/weights.safetensors", 1, has_value=True)
    moved = run.rename(tmp_path / "moved")
    assert len(play([f"p=policy:{moved}"], tmp_path, games=4).results) == 4
    write_network(moved / "policy/weights.safetensors", 2)
    with pytest.raises(AlphaGoError, match=r"p has played in .* with other weights"):
        play([f"p=policy:{moved}"], tmp_path, games=6)


def play_with_the_run_out_of_reach(run, tmp_path, monkeypatch, **options):
    carry_files = Roster.carry_files

    def carry_and_delete(roster):
        carry_files(roster)
        shutil.rmtree(run)

    players = [f"p=policy:{run}/policy"]
    at_home = play(players, tmp_path, out=tmp_path / "at home")
    monkeypatch.setattr(Roster, "carry_files", carry_and_delete)
    away = play(players, tmp_path, **options)
    assert not run.exists()
    assert {r.digest for r in away.results} == {r.digest for r in at_home.results}


def test_weights_may_be_deleted_once_the_games_have_begun(run, tmp_path, monkeypatch):
    play_with_the_run_out_of_reach(run, tmp_path, monkeypatch)


@sealed
def test_weights_travel_to_the_nodes_of_a_cluster(run, tmp_path, monkeypatch):
    with two_nodes() as (cluster, _):
        play_with_the_run_out_of_reach(
            run, tmp_path, monkeypatch, workers=None, ray=cluster.address
        )
