import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader

import alphago
from alphago import AlphaGoError, Choice, Game, Player
from alphago.go.game import position_of
from alphago.networks.backends import open_evaluator
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.sources import find_source, shipped_set
from alphago.networks.weights import read_weights, write_weights
from alphago.run.config import DeviceOptions
from alphago.study.export import export_folder, export_halved, export_onnx


def test_games_are_read_with_their_facts_and_a_bad_one_is_named(tmp_path, capsys):
    (tmp_path / "a.sgf").write_text("(;SZ[5]PB[Mira]RE[W+R];B[cc];W[bb])(;B[zz])")
    (game,) = alphago.read_games(str(tmp_path))
    assert (game.black, game.winner, game.size, len(game.moves)) == ("Mira", "W", 5, 2)
    assert "a.sgf#2" in capsys.readouterr().err
    game.undo()
    assert alphago.planes(game)[1, 2, 2] == 1


def test_an_item_has_the_planes_of_its_position_and_the_movers_targets(tmp_path):
    (path := tmp_path / "a.sgf").write_text("(;SZ[5]KM[2]RE[W+3];B[cc];W[bb])")
    _, item = alphago.Positions(path)
    game = Game(5)
    game.play("C3")
    assert np.array_equal(item["planes"], alphago.planes(game))
    assert [float(item[name]) for name in ("move", "value", "score", "komi")] == [6, 1, 3, 2]


def test_a_runs_positions_are_split_turned_and_batched(trained):
    sides = [len(alphago.Positions(trained, split=s)) for s in ("train", "validation", "test")]
    assert sum(sides) == len(alphago.Positions(trained)) > max(sides)
    batch = next(iter(DataLoader(alphago.Positions(trained, augment=True), batch_size=32)))
    is_empty = batch["planes"][:, 2].flatten(1)
    assert is_empty.gather(1, batch["move"][:, None]).all()
    assert len(alphago.Positions(trained / "selfplay")) > 30


@pytest.mark.parametrize("moves", [["C3"], ["C3", "F6"]])
def test_the_plain_network_agrees_with_the_one_that_plays(moves):
    game = Game(9)
    for move in moves:
        game.play(move)
    outputs = alphago.load_network(size=9)(torch.from_numpy(alphago.planes(game))[None])
    weights = read_weights(find_source(None, 9).path("value"))
    evaluator = open_evaluator(weights, 9, DeviceOptions(precision="fp32", device="cpu"))
    played = evaluate_positions(evaluator, [position_of(game)])
    assert [*outputs] == ["policy", "value", "score", "ownership"]
    found = [outputs["value"].item(), outputs["score"].item(), int(outputs["policy"].argmax())]
    assert found == pytest.approx([*played.values, *played.leads, played.logits.argmax()], abs=1e-3)


def test_a_tournament_takes_objects_and_specs_and_leaves_nothing_behind(tmp_path, monkeypatch):
    class Quitter(Player):
        def choose(self, game, clock=None):
            return Choice("resign")

    monkeypatch.chdir(tmp_path)
    ratings = alphago.tournament([Quitter(), Quitter(), "random"], size=5, games=4).ratings
    assert (next(iter(ratings)), {*ratings}) == ("random", {"random", "Quitter", "Quitter #2"})
    assert not [*tmp_path.iterdir()]


def test_an_exported_folder_plays_as_its_run_does(trained, tmp_path):
    export_folder(find_source(str(trained)), out := tmp_path / "set")
    players = [alphago.load_player(f"search:{each},visits=30") for each in (trained, out)]
    assert len({player.analyze(Game(5)).candidates for player in players}) == 1
    with pytest.raises(AlphaGoError, match="there already"):
        export_folder(find_source(str(trained)), out)


@pytest.mark.parametrize("stage", ["zero", "rollout"])
def test_weights_in_16_bits_are_smaller_and_all_but_the_same(tmp_path, stage):
    whole = read_weights(shipped_set(9) / stage / "weights.safetensors")
    write_weights(source := tmp_path / "stage" / "weights.safetensors", whole)
    export_halved(source.parent, out := tmp_path / "half.safetensors")
    halved = read_weights(out)
    assert out.stat().st_size < 0.9 * source.stat().st_size
    assert halved.description == whole.description
    for name, array in whole.tensors.items():
        assert halved.tensors[name].dtype == array.dtype
        np.testing.assert_allclose(halved.tensors[name], array, rtol=2**-11, atol=1e-7)
    with pytest.raises(AlphaGoError, match="there already"):
        export_halved(source, source)


def test_what_16_bit_weights_cannot_hold_is_refused(tmp_path):
    with pytest.raises(AlphaGoError, match="can hold one network"):
        export_halved(shipped_set(9), out := tmp_path / "half.safetensors")
    weights = read_weights(shipped_set(9) / "zero" / "weights.safetensors")
    weights.tensors["stem.bias"][0] = -1e5
    write_weights(source := tmp_path / "large.safetensors", weights)
    with pytest.raises(AlphaGoError, match=r"too large for 16 bits, in stem\.bias"):
        export_halved(source, out)
    assert not out.exists()


def test_an_onnx_model_takes_any_batch_and_board(trained, tmp_path):
    path = tmp_path / "a.onnx"
    assert export_onnx(find_source(str(trained)), path) < 1e-3
    import onnxruntime  # Only now, with its telemetry off.

    inputs = {"planes": np.stack([alphago.planes(Game(13))] * 2), "komi": np.zeros(2, "f4")}
    (policy,) = onnxruntime.InferenceSession(path).run(["policy"], inputs)
    assert policy.shape == (2, 170)
