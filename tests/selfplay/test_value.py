from dataclasses import replace

import numpy as np
import pytest

from alphago.core import Position, longest_game
from alphago.datasets.positions import Positions
from alphago.datasets.shards import read_dataset
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.weights import read_weights
from alphago.run.folder import Run
from alphago.search.games_in_step import play_in_step, policy_games, table_of
from alphago.selfplay.value import Recipe, largest_u, play_games


class Eager(Evaluator):
    """A policy that would love to pass, and that counts the positions it is shown."""

    positions = 0

    def __call__(self, planes, komi):
        self.positions += len(planes)
        logits = np.zeros((len(planes), planes[0].size + 1), np.float32)
        logits[:, -1] = 100
        return Evaluation(logits, komi, logits[:, :-1], komi)


def final_positions(games):
    for start, length in zip(games.starts, games.lengths, strict=True):
        position = Position(games.size)
        for action in games.actions[start : start + length].tolist():
            point = abs(action) - 2
            assert point >= 0 or not len(position.sensible_moves()), "it passed early"
            position.play(point, 1 if action > 0 else -1)  # Raises at a superko.
        yield position


def test_sampled_games_end_and_pass_only_when_no_sensible_move_is_left():
    for size in 2, 3, 5:
        randoms = [np.random.default_rng(seed) for seed in range(30)]
        played = policy_games(size, 0.5, np.zeros((30, longest_game(size)), np.int8), randoms)
        play_in_step(played, [Eager()], slots=7)
        games = table_of(played)
        for position, result in zip(final_positions(games), games.result, strict=True):
            assert position.is_over
            assert result == np.sign(position.score() - 0.5)


def test_a_finished_games_slot_is_refilled_at_once():
    class Counting(Eager):
        def __call__(self, planes, komi):
            sizes.append(len(planes))
            return super().__call__(planes, komi)

    sizes, randoms = [], [np.random.default_rng(seed) for seed in range(40)]
    games = policy_games(5, 0.5, np.zeros((40, longest_game(5)), np.int8), randoms)
    play_in_step(games, [Counting()], slots=8)
    assert sizes == sorted(sizes, reverse=True)
    assert sizes.count(8) > 0.7 * len(sizes)


def test_moves_are_drawn_as_often_as_their_chances_say():
    class LikesTheCentre(Eager):
        def __call__(self, planes, komi):
            answer = super().__call__(planes, komi)
            answer.logits[:, 4] = np.log(8)
            return answer

    randoms = [np.random.default_rng(seed) for seed in range(1000)]
    games = policy_games(3, 0.5, np.zeros((1000, longest_game(3)), np.int8), randoms)
    play_in_step(games, [LikesTheCentre()])
    in_the_centre = np.array([game.actions()[0] == 4 + 2 for game in games])
    assert in_the_centre.mean() == pytest.approx(0.5, abs=0.05)
    assert [game.chances()[0] for game in games] == pytest.approx(
        np.where(in_the_centre, 1 / 2, 1 / 16)
    )


def recipe_of(run):
    return Recipe(
        run.config, *(read_weights(run.weights(stage)) for stage in ("policy", "reinforce"))
    )


def test_the_papers_recipe_keeps_the_one_position_after_the_random_move(trained):
    run = Run.open(trained)
    one = run.config.selfplay.model_copy(update={"positions": 1})
    recipe = replace(recipe_of(run), config=run.config.model_copy(update={"selfplay": one}))
    supervised, reinforced = Eager(), Eager()
    vars(recipe)["policies"] = [supervised, reinforced]
    games = play_games(recipe, range(40))
    assert sorted(games.key) == list(range(40))
    assert games.kept.tolist() == [1] * 40
    assert 1 <= games.plies.min() < games.plies.max() <= largest_u(5)
    assert reinforced.positions == (games.lengths - games.plies).sum()
    assert supervised.positions >= (games.plies - 1).sum()


def test_a_game_depends_on_its_number_alone(trained):
    recipe = recipe_of(Run.open(trained))
    together, alone = play_games(recipe, range(8)), play_games(recipe, range(5, 6))
    assert np.array_equal(together.where(together.key == 5).actions, alone.actions)
    assert len({tuple(together.where(together.key == key).actions) for key in range(8)}) == 8


def test_results_and_ownership_are_the_movers_and_turn_with_the_board(trained):
    games = read_dataset(trained / "selfplay")
    assert np.array_equal(
        games.owners, [position.owners().ravel() for position in final_positions(games)]
    )
    positions = Positions(games)
    sample = positions.draw(np.arange(len(positions)), np.random.default_rng(0))
    _, komi = sample.inputs
    assert np.array_equal(np.sign(sample.ownership().sum(1) + komi), sample.results())
    upright = positions.draw(sample.indices)
    rows = np.flatnonzero(upright.moves() < 25)
    assert np.array_equal(
        sample.ownership()[rows, sample.moves()[rows]],
        upright.ownership()[rows, upright.moves()[rows]],
    )
