"""TD(λ): targets from a later position of the game."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from alphago.datasets.epochs import Shuffled
from alphago.datasets.table import Split
from alphago.networks.heads import Ownership, Score
from alphago.run.folder import Run
from alphago.train.inputs import read_splits


@pytest.fixture(scope="module")
def positions(trained):
    return read_splits(Run.open(trained), "data")[Split.TRAIN]


def test_a_sample_looks_ahead_by_one_over_one_less_lambda(positions):
    ahead = Shuffled(positions, 4000, 0, bootstrap=0.8).draw(0).ahead
    assert (ahead.min(), ahead.mean()) == (1, pytest.approx(5, rel=0.05))


@pytest.mark.parametrize(("moves", "side"), [(1, -1), (2, 1)])
def test_the_later_position_is_turned_alike_and_its_targets_are_left_open(positions, moves, side):
    symmetries = np.arange(8, dtype=np.uint8)
    now = replace(positions.draw(np.arange(8)), symmetries=symmetries, ahead=np.full(8, moves))
    then = replace(positions.draw(np.arange(8) + moves), symmetries=symmetries)
    planes, komi, sides = now.later()
    assert np.array_equal(planes, then.inputs[0])
    assert np.array_equal(komi, then.inputs[1])
    assert sides.tolist() == [side] * 8
    assert all(np.isnan(x).all() for x in (now.leads(), now.ownership()))
    assert np.array_equal(now.values(), side * then.values())


def test_past_the_end_the_targets_are_the_games_own(positions):
    plain = positions.draw(np.arange(8))
    far = replace(plain, ahead=np.full(8, 1000))
    assert np.array_equal(far.leads(), plain.leads())
    assert np.array_equal(far.ownership(), plain.ownership())


def test_what_is_good_for_the_other_side_later_is_bad_now():
    one = torch.ones(2)
    later = {"score": 3 * one, "spread": one, "ownership": torch.ones(2, 4)}
    for head, name in (Score(), "lead"), (Ownership(), "owners"):
        targets = head.bootstrap(later, torch.tensor([1, -1]))[name]
        assert targets[0].min() > 0 > targets[1].max()
