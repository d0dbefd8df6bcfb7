import numpy as np
import pytest

from alphago.datasets.endings import in_light_of_the_record

LOGITS = np.array([3.0] * 40 + [-0.2] * 11 + [-3.0] * 30, np.float32)
"""A count of about 8, with eleven points in doubt."""


def judged(result, margin=np.nan):
    facts = (np.array([each], np.float32) for each in (-7.5, result, margin))
    return in_light_of_the_record(LOGITS[None], *facts)[0]


def test_a_counted_game_gets_its_margin_from_the_points_in_doubt():
    owners = judged(1, 10.5)
    assert owners.sum() - 7.5 == pytest.approx(10.5, abs=0.02)
    assert owners[45] > 0.5
    assert owners[-1] < -0.99


def test_whoever_resigned_was_clearly_behind():
    assert judged(-1).sum() - 7.5 == pytest.approx(-4.5, abs=0.02)
    assert judged(1).sum() - 7.5 == pytest.approx(4.5, abs=0.02)


def test_without_a_result_the_networks_view_stands():
    assert judged(np.nan) == pytest.approx(np.tanh(LOGITS), abs=1e-3)
