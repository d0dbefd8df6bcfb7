import numpy as np
import pytest
from zero_runs import tiny_run

from alphago.datasets.actions import unpack
from alphago.datasets.positions import Positions
from alphago.datasets.shards import read_dataset
from alphago.errors import AlphaGoError
from alphago.go.game import Game, position_of
from alphago.networks.planes import legal
from alphago.networks.starting import first_generation
from alphago.networks.weights import write_weights
from alphago.run.stages import WEIGHTS
from alphago.selfplay.search import play, td_returns


def games_of(run, games=12, workers=1):
    assert play(run, games, workers) == {"games": games}
    return read_dataset(run.folder("search"))


@pytest.mark.parametrize("root", ["gumbel", "puct"])
def test_games_are_legal_and_finished_and_teach_only_legal_moves(tmp_path, root):
    table = games_of(tiny_run(tmp_path, f"zero.root={root}", "zero.resign=-0.1"))
    for i, actions in enumerate(np.split(table.actions, table.starts[1:])):
        game = Game(5, float(table.komi[i]))
        for point in unpack(actions)[1]:
            game.play(point)
        assert game.is_over
        assert table.result[i] == np.sign(game.score())
        assert (table.owners[i] == position_of(game).owners().ravel()).all()

    positions = Positions(table)
    sample = positions.draw(np.arange(len(positions)), np.random.default_rng(0))
    assert sample.policies().sum(1) == pytest.approx(1, abs=0.01)
    assert not sample.policies()[:, :-1][~legal(sample.inputs[0])].any()


def test_a_game_depends_on_its_number_and_not_on_who_plays_it(tmp_path):
    alone = games_of(tiny_run(tmp_path / "a", "zero.in_step=1"))
    together = games_of(tiny_run(tmp_path / "b"), workers=2)
    assert np.array_equal(alone.actions, together.actions)
    assert len({game.tobytes() for game in np.split(alone.actions, alone.starts[1:])}) == 12


def test_after_the_opening_the_move_is_the_best_that_was_tried_whatever_the_noise(tmp_path):
    tries_all = ["zero.gumbel_moves=26", "zero.visits=27", "zero.gumbel_scale=0.01"]
    positions = Positions(games_of(tiny_run(tmp_path, "zero.opening=0", *tries_all), games=2))
    sample = positions.draw(np.arange(len(positions)))
    targets = sample.policies()
    assert np.array_equal(targets[np.arange(len(targets)), sample.moves()], targets.max(1))


def test_only_full_searches_are_kept(tmp_path):
    table = games_of(tiny_run(tmp_path, "zero.full_share=0.25", "zero.resign=-1"))
    assert table.kept.sum() / table.lengths.sum() == pytest.approx(0.25, abs=0.08)


def test_a_decided_game_is_finished_without_search_unless_it_plays_on(tmp_path):
    lopsided = "komi=24", "zero.resign=-0.01"
    hasty = games_of(tiny_run(tmp_path / "a", *lopsided, "zero.play_on=0"))
    patient = games_of(tiny_run(tmp_path / "b", *lopsided, "zero.play_on=1"))
    assert (hasty.kept < hasty.lengths).any()
    assert not hasty.would_resign.any()
    assert (patient.kept == patient.lengths).all()
    assert patient.would_resign.any()


@pytest.mark.parametrize("brief_visits", [1, 4])
def test_only_a_search_passes_while_there_are_stones_to_play(tmp_path, brief_visits):
    eager_to_pass = first_generation(tiny_run(tmp_path / "a"))
    eager_to_pass.tensors["judge.passing.bias"][:] = 20
    write_weights(start := tmp_path / "start.safetensors", eager_to_pass)
    settings = "zero.full_share=0.0001", f"zero.brief_visits={brief_visits}", "zero.resign=-1"
    table = games_of(tiny_run(tmp_path / "b", f"zero.start={start}", *settings))
    for last in Positions(table).replay(np.arange(len(table)), table.lengths - 1):
        assert (len(last.sensible_moves()) == 0) == (brief_visits == 1)


def test_with_a_lambda_of_one_the_value_target_is_the_movers_result(tmp_path):
    table = games_of(tiny_run(tmp_path, "zero.td_lambda=1"))
    positions = Positions(table)
    assert np.array_equal(table.values, positions.draw(np.arange(len(positions))).results())


def test_returns_blend_each_root_value_with_those_after_it():
    assert td_returns([0.0, 0.5], result=1, td_lambda=0.5) == [0.375, 0.75]


def test_a_supervised_run_plays_once_it_has_networks(tmp_path):
    run = tiny_run(tmp_path, "method=supervised")
    with pytest.raises(AlphaGoError, match="alphago train policy"):
        play(run, 2, workers=1)
    weights = first_generation(run)
    run.save()
    for stage in ("policy", "value"):
        write_weights(run.folder(stage) / WEIGHTS, weights)
    assert len(games_of(run, 2)) == 2
