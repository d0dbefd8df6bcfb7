import numpy as np
import pytest
from diagrams import diagram

from alphago.core import PatternPolicy, Position, RolloutPolicy, draw_after, pattern_keys, play_out
from alphago.go.game import position_of
from alphago.networks.patterns import ROLLOUT_FAMILIES, uniform_rollout

DRAWS = 4000


@pytest.mark.parametrize("size", [3, 5, 9, 19])
def test_incremental_odds_are_the_softmax_of_the_features_found_from_scratch(size):
    positions, moves = [Position(size)], []
    while not positions[-1].is_over:
        position = positions[-1].copy()
        moves.append(position.random_move(len(moves)))
        position.play(moves[-1], position.to_play)
        positions.append(position)
    random = np.random.default_rng(size)
    keys = np.unique(pattern_keys(positions)[..., :ROLLOUT_FAMILIES])[1:]
    keys = keys[random.random(len(keys)) < 0.8]
    policy = PatternPolicy(keys, random.normal(size=len(keys)).astype(np.float32))
    compiled = RolloutPolicy(policy)

    for ply, position in enumerate(positions):
        if any(
            "superko" in (position.objection(p, position.to_play) or "") for p in range(size**2)
        ):
            continue  # Rollouts know only the simple ko.
        odds = np.exp(policy.logits([position])[0])
        expected = DRAWS * np.append(odds, not odds.any()) / (odds.sum() or 1)
        drawn = draw_after(compiled, positions[0], np.array(moves[:ply], np.int16), DRAWS, ply)
        assert not drawn[expected == 0].any()
        assert (np.abs(drawn - expected) <= 5.5 * np.sqrt(expected) + 4).all()


def test_a_rollout_captures_the_dead_and_fills_no_eye():
    game = diagram("""
        . X . X O
        X X X X .
        X X X X X
        O O O O O
        O . O . O
    """)
    assert set(play_out(uniform_rollout(), [position_of(game)], 50, 0).ravel()) == {15 - 10 - 0.5}


def test_rollouts_follow_their_seed():
    leads = [play_out(uniform_rollout(), [Position(7)], 20, seed).tolist() for seed in (1, 1, 2)]
    assert leads[0] == leads[1] != leads[2]
