import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny_runs import random_games
from zero_runs import flat, tiny_run

from alphago import Game, load_player
from alphago.datasets.build import build_dataset
from alphago.datasets.table import Split
from alphago.errors import AlphaGoError
from alphago.networks.backends import open_evaluator
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.starting import first_generation
from alphago.networks.weights import read_weights, write_weights
from alphago.pipeline import zero
from alphago.pipeline.zero import run_loop
from alphago.run.generations import Generations
from alphago.run.stages import WEIGHTS
from alphago.selfplay.search import play
from alphago.train.inputs import read_splits
from alphago.train.zero import begin, read_window, train


def best_weights(run):
    return flat(read_weights(run.weights("zero")))


def test_the_loop_learns_to_beat_its_first_generation(tmp_path):
    settings = "zero.generations=3", "zero.games=24", "zero.reuse=2", "zero.match_games=24"
    run = tiny_run(tmp_path, *settings)
    summary = run_loop(run, workers=1)
    assert (summary["generations"], summary["best"], summary["games"]) == (3, 3, 72)
    assert summary["elo"]["3"] > 150

    assert np.array_equal(best_weights(run), flat(read_weights(tmp_path / "zero/0003" / WEIGHTS)))
    with load_player(f"search:{tmp_path},visits=8") as player:
        assert Game(5).is_legal(player.choose(Game(5)).move)
    curves = EventAccumulator(str(tmp_path / "zero/logs")).Reload()
    elos = {str(point.step): point.value for point in curves.Scalars("generation/elo")}
    assert elos == pytest.approx(summary["elo"])
    assert [point.step for point in curves.Scalars("generation/black_wins")] == [1, 2, 3]


def test_an_interrupted_loop_goes_on_to_the_same_weights(tmp_path, monkeypatch):
    whole, broken = tiny_run(tmp_path / "a"), tiny_run(tmp_path / "b")
    run_loop(whole, workers=1)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(zero, "judge", interrupt)
        with pytest.raises(KeyboardInterrupt):
            run_loop(broken, workers=1)
    assert np.array_equal(best_weights(broken), flat(first_generation(broken)))
    summary = run_loop(broken, workers=1)
    assert np.array_equal(best_weights(broken), best_weights(whole))
    assert run_loop(broken, workers=1) == summary


def test_a_generation_that_fails_the_gate_does_not_play(tmp_path):
    run = tiny_run(tmp_path, "zero.gate=0.9", "zero.match_games=12", "zero.rate=1e-9")
    assert run_loop(run, workers=1)["best"] == 0
    assert np.array_equal(best_weights(run), flat(first_generation(run)))
    assert [len(generation.match) for generation in Generations(run).all()] == [0, 12, 12]


def test_a_round_by_hand_makes_one_generation_from_new_games_only(tmp_path):
    run = tiny_run(tmp_path)
    with pytest.raises(AlphaGoError, match="selfplay search"):
        train(run)
    assert play(run, workers=1) == {"games": 8}
    assert train(run)["best"] == 1
    assert train(run)["generations"] == 1
    assert play(run, workers=1) == {"games": 16}
    assert train(run)["generations"] == 2


def test_the_window_is_the_latest_share_and_at_least_what_is_new(tmp_path):
    run = tiny_run(tmp_path, "zero.window=0.25", "zero.in_step=3", "zero.window_games=12")
    play(run, 20, workers=1)
    firsts = [read_window(run.folder("search"), n, run.config.zero).key[0] for n in (19, 10, 0)]
    assert firsts == [15, 10, 8]


def test_the_loop_can_start_from_a_supervised_run(tmp_path):
    teacher = first_generation(tiny_run(tmp_path / "teacher", "seed=5", "size=7"))
    write_weights(tmp_path / "teacher/policy" / WEIGHTS, teacher)
    run = tiny_run(tmp_path / "pupil", f"zero.start={tmp_path / 'teacher'}")
    begin(run)
    assert np.array_equal(best_weights(run), flat(teacher))
    with pytest.raises(AlphaGoError, match="holds no policy"):
        first_generation(tiny_run(tmp_path / "orphan", f"zero.start={tmp_path}"))


def test_expert_games_teach_their_moves_beside_the_search(tmp_path):
    (tmp_path / "games.sgf").write_bytes(random_games(1))

    def agreement(experts):
        settings = f"zero.experts={experts}", "zero.reuse=24", "data.test=0", "data.validation=0"
        run = tiny_run(tmp_path / str(experts), *settings)
        build_dataset(run, [tmp_path / "games.sgf"])
        play(run, workers=1)
        train(run)
        positions = read_splits(run, "data")[Split.TRAIN]
        sample = positions.draw(np.arange(len(positions)))
        evaluator = open_evaluator(read_weights(run.weights("zero")), 5, "cpu")
        logits = evaluate_positions(evaluator, sample.positions).logits
        return (logits.argmax(1) == sample.moves()).mean()

    assert agreement(experts=1) > agreement(experts=0) + 0.3


def test_a_missing_dataset_of_experts_is_reported_before_any_game(tmp_path):
    with pytest.raises(AlphaGoError, match="data build"):
        run_loop(tiny_run(tmp_path, "zero.experts=1"), workers=1)
    assert not list(tmp_path.rglob("*.h5"))
