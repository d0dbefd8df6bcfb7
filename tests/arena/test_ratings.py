import math
from itertools import permutations

import numpy as np
import pytest

from alphago.arena.ratings import rate
from alphago.arena.sprt import sequential_test


def expected_score(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def simulate(random, elos, rounds, advantage=0, drawishness=0):
    """A round robin in which draws leave the expected score as it is."""
    black, white = np.array(list(permutations(range(len(elos)), 2)) * rounds).T
    expected = expected_score(elos[black] - elos[white] + advantage)
    draw = drawishness * 4 * expected * (1 - expected)
    luck = random.random(len(black))
    return black, white, np.select([luck < draw, luck < draw / 2 + expected], [0.5, 1.0], 0.0)


def test_three_wins_in_four_are_191_elo():
    (old, new), black = rate(
        [0, 1] * 4000, [1, 0] * 4000, [0, 1, 0, 1, 0, 1, 1, 0] * 1000, (0, 1500)
    )
    assert (old.low, old.elo, old.high) == (1500, 1500, 1500)
    assert new.elo == pytest.approx(1500 + 400 * math.log10(3), abs=0.1)
    assert black.elo == pytest.approx(0, abs=0.1)


def test_colour_is_not_mistaken_for_strength():
    # Black wins three games in four, and player 0 nearly always has Black.
    black, white = [0] * 4000 + [1] * 400, [1] * 4000 + [0] * 400
    (first, second), advantage = rate(black, white, [1, 1, 1, 0] * 1100)
    assert first.elo == pytest.approx(second.elo, abs=1)
    assert advantage.elo == pytest.approx(191, abs=1)


@pytest.mark.parametrize(
    ("black", "white", "score"),
    [
        ([0], [1], [1]),
        ([0, 1] * 5000, [1, 0] * 5000, [1, 0] * 5000),
        ([0, 1] * 50, [1, 0] * 50, [1] * 100),
        ([0, 1], [1, 0], [0.5, 0.5]),
        ([0, 2], [1, 3], [1, 1]),
        (
            [*range(30), *range(1, 31)] * 50,
            [*range(1, 31), *range(30)] * 50,
            ([1] * 30 + [0] * 30) * 50,
        ),
    ],
    ids=["one game", "a sweep", "Black always", "only draws", "two islands", "a chain of sweeps"],
)
def test_lopsided_results_stay_finite_and_in_order(black, white, score):
    ratings, advantage = rate(black, white, score)
    for rating in [*ratings, advantage]:
        assert -1e5 < rating.low < rating.elo < rating.high < 1e5
    assert ratings[0].elo >= ratings[1].elo - 1e-6


@pytest.mark.parametrize(
    ("players", "rounds", "spread", "advantage", "drawishness", "anchored"),
    [
        (2, 50, 100, 0, 0, True),
        (8, 10, 250, 50, 0, False),
        (8, 10, 600, 0, 0, True),
        (6, 10, 150, -80, 0.4, True),
    ],
)
def test_intervals_hold_the_truth_about_95_times_in_100(
    players, rounds, spread, advantage, drawishness, anchored
):
    random, held, colour_held = np.random.default_rng(0), [], []
    for _ in range(500):
        elos = random.normal(0, spread, players)
        elos -= elos[0] if anchored else elos.mean()
        games = simulate(random, elos, rounds, advantage, drawishness)
        ratings, black = rate(*games, anchor=(0, 0) if anchored else None)
        colour_held.append(black.low <= advantage <= black.high)
        held += [r.low <= elo <= r.high for r, elo in zip(ratings[1:], elos[1:], strict=True)]
    assert 0.93 <= np.mean(held) <= 0.97
    assert 0.92 <= np.mean(colour_held) <= 0.98


@pytest.mark.parametrize(("gain", "wrong"), [(0, "stronger"), (50, "not stronger")])
def test_the_sequential_test_errs_about_5_times_in_100(gain, wrong):
    wins = np.random.default_rng(0).random((1000, 3000)) < expected_score(gain)
    verdicts = [sequential_test("new", scores.tolist(), 0, 50) for scores in wins]
    assert 0.025 <= np.mean([verdict.result == wrong for verdict in verdicts]) <= 0.06
    assert all(verdict.games % 2 == 0 for verdict in verdicts)


def test_the_sequential_test_stops_at_the_first_clear_pair():
    assert sequential_test("new", [1] * 23, 0, 50).result == "undecided"
    verdict = sequential_test("new", [1] * 24 + [0] * 100, 0, 50)
    assert (verdict.result, verdict.games) == ("stronger", 24)
