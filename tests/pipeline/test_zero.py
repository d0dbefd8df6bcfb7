import re
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from devices import on
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny_runs import random_games
from zero_runs import flat, tiny_run

from alphago import Game, load_player
from alphago.datasets.build import build_dataset
from alphago.datasets.shards import read_dataset
from alphago.datasets.table import Split
from alphago.errors import AlphaGoError
from alphago.networks.backends import open_evaluator
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.starting import first_generation
from alphago.networks.weights import read_weights, write_weights
from alphago.pipeline import rating, zero
from alphago.pipeline.zero import run_loop
from alphago.run.generations import Generations
from alphago.run.stages import WEIGHTS
from alphago.run.zero_config import ZeroConfig
from alphago.selfplay.search import play
from alphago.train.inputs import read_splits
from alphago.train.zero import begin, figures_of, judge_after, train, window_places

ROLLOUT_POLICY = Path(__file__).parents[2] / "data/9x9/rollout" / WEIGHTS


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
    assert {"0": 0} | elos == pytest.approx(summary["elo"])
    assert [point.step for point in curves.Scalars("generation/black_wins")] == [1, 2, 3]


def test_the_length_of_a_game_leaves_out_its_handicap_stones(trained):
    games = read_dataset(trained / "selfplay")
    games = replace(games, setup=games.setup + 2)
    moves = [len(games.game(number).moves) for number in range(len(games))]
    assert figures_of(games)["moves"] == pytest.approx(np.mean(moves))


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


def test_each_generation_shows_the_share_of_its_own_steps(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("alphago.console._SECONDS_BETWEEN_LINES", 0)
    run = tiny_run(tmp_path, "zero.match_games=0")
    run_loop(run, workers=1)
    first, second = (Generations(run).get(number).steps for number in (1, 2))
    shares = re.findall(r"generation 2: (\d+)%", capsys.readouterr().err)
    steps = second - first
    assert [*map(int, shares)] == pytest.approx(np.arange(1, steps + 1) * 100 / steps, abs=0.51)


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


def test_the_window_is_the_latest_share_and_at_least_what_is_new():
    settings = ZeroConfig(window=0.25, window_games=12)
    assert [window_places(20, seen, settings, 0) for seen in (19, 10, 0)] == [
        [range(first, 20)] for first in (15, 10, 8)
    ]


def test_of_a_large_window_only_an_even_sample_is_read():
    for games in (10_000, 1_000_000):
        places = [n for span in window_places(games, games - 64, ZeroConfig(), 0) for n in span]
        assert len(set(places)) == 512
        assert 0.75 * games <= min(places) < max(places) < games
        assert np.mean(places) == pytest.approx(0.875 * games, rel=0.005)


def test_each_game_records_the_generation_that_played_it(tmp_path):
    run_loop(run := tiny_run(tmp_path, "zero.generations=3"), workers=1)
    assert read_dataset(run.folder("search")).generation.tolist() == [0] * 8 + [1] * 8 + [2] * 8


def test_an_elo_from_the_recent_matches_is_on_the_scale_of_the_old_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(rating, "RATED_TOGETHER", 3)
    monkeypatch.setattr(rating, "LOOKS_BACK", (1,))

    def three_wins_to_one(pairs):
        new, old = pairs.challenger.get().number, pairs.opponent.get().number
        return [
            game for won in (1, 1, 1, 0) * 10 for game in ((new, old, won), (old, new, 1 - won))
        ]

    monkeypatch.setattr(rating, "play_pairs", three_wins_to_one)
    elos = run_loop(tiny_run(tmp_path, "zero.generations=6", "zero.games=2"), workers=1)["elo"]
    assert np.diff(list(elos.values())) == pytest.approx([191] * 6, abs=6)


def test_a_player_and_a_trainer_that_follow_each_other_keep_to_the_reuse(tmp_path):
    (run := tiny_run(tmp_path, "zero.generations=4", "zero.in_step=2", "zero.visits=64")).save()
    alphago = [sys.executable, "-m", "alphago"]
    with subprocess.Popen(
        [*alphago, "selfplay", "search", tmp_path, "--follow", "--workers=1"]
    ) as player:
        try:
            summary = zero.follow_games(run)
            assert player.wait(60) == 0
        finally:
            player.kill()
    games = read_dataset(run.folder("search"))
    assert summary["generations"] == 4
    assert games.generation[0] == 0 < games.generation[-1]
    learned = games.kept[: summary["games"]].sum()
    assert summary["steps"] * 32 == pytest.approx(learned, rel=0.2, abs=4 * 32)


def test_the_pipeline_does_both_at_once_when_it_is_told_to(tmp_path):
    summary = run_loop(tiny_run(tmp_path, "zero.follow=true"), workers=1)
    assert (summary["generations"], list(summary["elo"])) == (2, ["0", "1", "2"])
    assert summary["games"] > 16


def test_the_loop_can_start_from_a_supervised_run(tmp_path):
    teacher = first_generation(tiny_run(tmp_path / "teacher", "seed=5", "size=7"))
    write_weights(tmp_path / "teacher/policy" / WEIGHTS, teacher)
    run = tiny_run(tmp_path / "pupil", f"zero.start={tmp_path / 'teacher'}")
    begin(run)
    assert np.array_equal(best_weights(run), flat(teacher))
    with pytest.raises(AlphaGoError, match="holds no policy"):
        first_generation(tiny_run(tmp_path / "orphan", f"zero.start={tmp_path}"))


def test_another_machine_goes_on_from_a_generations_weights_and_hours(tmp_path):
    budget = "zero.follow=false", "zero.match_games=0", f"zero.resume={tmp_path}/old/zero/0002"
    before = run_loop(old := tiny_run(tmp_path / "old", *budget), workers=1)
    hours = before["core_hours"]
    assert hours > 0
    new = tiny_run(tmp_path / "new", *budget, f"zero.core_hours={hours * 1.001}")
    assert np.array_equal(flat(first_generation(new)), best_weights(old))
    after = run_loop(new, workers=1)
    assert after["generations"] == 1
    assert after["steps"] > before["steps"]
    assert after["core_hours"] > hours


def test_a_generation_can_be_a_running_mean_that_trails_its_learner(tmp_path):
    run_loop(run := tiny_run(tmp_path, "zero.average=50"), workers=1)
    first, learner = (
        flat(first_generation(run)),
        flat(read_weights(tmp_path / "zero/learner" / WEIGHTS)),
    )
    share = np.dot(best_weights(run) - first, learner - first) / np.sum((learner - first) ** 2)
    assert 0.02 < share < 0.7


def test_the_loop_can_grow_the_network_that_it_starts_from(tmp_path):
    write_weights(path := tmp_path / WEIGHTS, first_generation(tiny_run(tmp_path / "small")))
    run = tiny_run(tmp_path / "large", f"zero.start={path}", "zero.grow=true", "network.blocks=5")
    assert first_generation(run).description.blocks == 5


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
        evaluator = open_evaluator(read_weights(run.weights("zero")), 5, on("cpu"))
        logits = evaluate_positions(evaluator, sample.positions).logits
        return (logits.argmax(1) == sample.moves()).mean()

    assert agreement(experts=1) > agreement(experts=0) + 0.3


def test_the_reuse_counts_the_new_positions_when_older_games_kept_fewer(tmp_path):
    settings = "zero.window=1", "zero.reuse=1", "zero.batch=16"
    play(run := tiny_run(tmp_path, *settings, "zero.full_share=0.1"), workers=1)
    first = train(run)
    play(run := tiny_run(tmp_path, *settings, "zero.full_share=1"), workers=1)
    second = train(run)
    new = read_dataset(run.folder("search")).kept[first["games"] :].sum()
    assert second["steps"] - first["steps"] == np.ceil(new / 16)


def test_the_judge_of_endings_changes_at_powers_of_two():
    assert [judge_after(number) for number in range(10)] == [0, 1, 2, 2, 4, 4, 4, 4, 8, 8]


def test_a_named_judge_is_the_only_one(tmp_path, monkeypatch):
    (tmp_path / "games.sgf").write_bytes(random_games(4))
    judge = first_generation(tiny_run(tmp_path / "other", "seed=7"))
    write_weights(path := tmp_path / "judge.safetensors", judge)
    settings = "zero.experts=1", "zero.expert_results=true", f"zero.judge={path}"
    build_dataset(run := tiny_run(tmp_path / "run", *settings), [tmp_path / "games.sgf"])
    judges = []
    monkeypatch.setattr("alphago.train.zero.judge_endings", lambda _, w, __: judges.append(flat(w)))
    run_loop(run, workers=1)
    assert np.array_equal(judges, [flat(judge)] * 2)


@pytest.mark.parametrize(
    ("path", "message"),
    [("nowhere.safetensors", "nowhere"), (ROLLOUT_POLICY, "no network with ownership")],
)
def test_a_bad_judge_is_reported_before_any_game(tmp_path, path, message):
    with pytest.raises(AlphaGoError, match=message):
        run_loop(tiny_run(tmp_path, "zero.expert_results=true", f"zero.judge={path}"), workers=1)
    assert not list(tmp_path.rglob("*.h5"))


def test_kept_endings_do_not_make_a_loop_differ_from_one_that_stopped(tmp_path, monkeypatch):
    (tmp_path / "games.sgf").write_bytes(random_games(4))

    def after(*stops):
        settings = "zero.experts=1", "zero.expert_results=true", "zero.match_games=0"
        folder = tmp_path / str(len(stops))
        build_dataset(tiny_run(folder, *settings), [tmp_path / "games.sgf"])
        for stop in stops:
            run = tiny_run(folder, *settings, "zero.generations=5", "zero.follow=false")
            monkeypatch.setattr(zero, "_report", partial(interrupt_at, stop))
            with pytest.raises(KeyboardInterrupt):
                run_loop(run, workers=1)
        return best_weights(run)

    def interrupt_at(stop, log, generation, rating):
        if generation.number == stop:
            raise KeyboardInterrupt

    assert np.array_equal(after(5), after(3, 5))


def test_a_missing_dataset_of_experts_is_reported_before_any_game(tmp_path):
    with pytest.raises(AlphaGoError, match="data build"):
        run_loop(tiny_run(tmp_path, "zero.experts=1"), workers=1)
    assert not list(tmp_path.rglob("*.h5"))
