"""The search's equations, number for number."""

import numpy as np
import pytest
from trees import small_tree

from alphago.core import Batch, Position

PASS_FLOOR = 1e-3
LOGITS = np.array([0, 0.7, 0, 0.7, 1.6, 0.7, 0, 0.7, 0, -9], np.float32)
"""On 3×3, and the same under every symmetry."""
PRIORS = (1 - PASS_FLOOR) * np.exp(LOGITS) / np.exp(LOGITS).sum() + PASS_FLOOR * np.eye(10)[9]
ROOT_VALUE = 0.1
WORTH = np.array([0.5, -0.3, 0.5, -0.3, -0.2, -0.3, 0.5, -0.3, 0.5, -0.9], np.float32)
"""Black's value after each first move, whatever follows it."""


def visit(tree, value_for_black):
    """One simulation, whose leaf is given the value that `value_for_black` finds for its line."""
    batch = Batch(remote_rollouts=True)
    assert batch.gather([tree], 1, 1) == 1
    (line,), (komi,) = batch.lines(), batch.komi()
    value = np.array([value_for_black(line)], np.float32)
    batch.answer(LOGITS[None], -np.sign(komi) * value, 0 * value, value, 0 * value)
    return line


def by_first_move(line):
    return WORTH[line[0] - 2] if len(line) else ROOT_VALUE


@pytest.mark.parametrize(("c_puct", "fpu"), [(1.5, 0.4), (4, 0), (0.7, 1)])
def test_each_descent_takes_the_largest_q_plus_u(c_puct, fpu):
    tree = small_tree(Position(3, 0.5), mix=0.5, c_puct=c_puct, fpu=fpu)
    tree.plan(25)
    visit(tree, by_first_move)
    assert tree.priors() == pytest.approx(PRIORS, abs=1e-6)
    visits = np.zeros(10)
    for _ in range(24):
        total = 1 + visits.sum()
        root_q = (ROOT_VALUE + visits @ WORTH) / total
        q = np.where(visits, WORTH, root_q - fpu * np.sqrt(PRIORS[visits > 0].sum()))
        scores = q + c_puct * PRIORS * np.sqrt(total) / (1 + visits)
        move = visit(tree, by_first_move)[0] - 2
        assert scores[move] == pytest.approx(scores.max(), abs=1e-5)
        visits[move] += 1
    assert tree.report().q == pytest.approx((ROOT_VALUE + visits @ WORTH) / 25, abs=1e-5)


@pytest.mark.parametrize("scale", [1, 0.1])
def test_gumbels_target_is_the_softmax_of_the_logits_and_the_completed_q(scale):
    tree = small_tree(Position(3, 0.5), mix=0.5)
    tree.plan(9, gumbel_moves=4, gumbel_scale=scale)
    lines = [visit(tree, by_first_move) for _ in range(9)]
    visits = np.bincount([line[0] - 2 for line in lines[1:]], minlength=10)
    assert sorted(visits[visits > 0]) == [1, 1, 3, 3]  # Sequential halving.

    tried = visits > 0
    mean = np.average(WORTH[tried], weights=PRIORS[tried])
    completed = np.where(tried, WORTH, (ROOT_VALUE + 8 * mean) / 9)
    odds = PRIORS * np.exp((50 + visits.max()) * scale * (completed + 1) / 2)
    assert tree.policy_target() == pytest.approx(odds / odds.sum(), rel=1e-3, abs=1e-9)
