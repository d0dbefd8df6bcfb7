import numpy as np
import pytest

from alphago.study.skill import Forecasts, as_table


def test_skill_is_the_share_of_the_error_of_an_even_guess_that_is_avoided():
    forecasts = Forecasts(
        values=np.array([0, 0.5, -0.5, 0.9]),
        results=np.array([1, 1, -1, np.nan]),
        leads=np.array([0, 3, -9, 1]),
        margins=np.array([4, 4, np.nan, np.nan]),
        phases=np.array([0, 4, 4, 4]),
    )
    whole, first, second, *_, last = skills = forecasts.skills()
    assert (whole.value, first.value, second.value, last.value) == (0.5, 0, None, 0.75)
    assert (whole.score, last.score) == pytest.approx((15 / 32, 15 / 16))
    assert (whole.score_error, whole.value_positions, whole.score_positions) == (2.5, 3, 2)
    assert as_table(skills)[-1].split() == ["last", "fifth", "0.750", "2", "0.938", "1.0", "1"]
