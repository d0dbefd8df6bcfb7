"""Games that do not begin on an empty board."""

from dataclasses import replace

import numpy as np
import pytest

from alphago.datasets.positions import Positions
from alphago.networks.weights import read_weights
from alphago.run.folder import Run
from alphago.run.zero_config import Starts
from alphago.selfplay.starts import Starter
from alphago.selfplay.value import Recipe, play_games


def test_handicap_starts_leave_white_to_move_with_or_without_compensation():
    starter, random = Starter(19, 7.5, Starts(handicap_starts=1)), np.random.default_rng(0)
    starts = [starter.draw(random) for _ in range(200)]
    assert {start.setup for start in starts} == set(range(2, 10))
    assert {start.position.to_play for start in starts} == {-1}
    uncompensated = np.mean([start.position.komi == start.setup + 0.5 for start in starts])
    assert uncompensated == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("odd", [0, 1])
def test_expert_starts_are_of_training_games_unless_a_blunder_follows(trained, odd):
    starter = Starter.of(Run.open(trained), Starts(expert_starts=1, odd_starts=odd))
    random, recorded = np.random.default_rng(0), starter.experts.table.actions.tobytes()
    starts = [starter.draw(random) for _ in range(100)]
    known = np.mean([start.actions.tobytes() in recorded for start in starts if start.moves > 4])
    assert known < 0.3 if odd else known == 1


def test_a_stored_game_replays_from_the_empty_board_to_its_count(trained):
    run = Run.open(trained)
    recipe = Recipe(run.config, *(read_weights(run.weights(x)) for x in ("policy", "reinforce")))
    starter = Starter.of(run, Starts(expert_starts=1, odd_starts=0.5))
    games = play_games(replace(recipe, starter=starter), range(20))
    last = (games.lengths - games.setup - 1).astype(np.int32)  # The pass that ends the game.
    ends = Positions(games).replay(np.arange(20, dtype=np.int32), last)
    assert np.array_equal([end.owners().ravel() for end in ends], games.owners)
