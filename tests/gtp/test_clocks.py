"""The margin on a period follows the lag that was seen."""

import pytest

from alphago import Game
from alphago.go.vertex import Colour
from alphago.gtp.clocks import Clocks, byo_yomi, canadian
from alphago.search.timing import allowance

BLACK = Colour.BLACK


def agreed(clock):
    clocks = Clocks()
    clocks.agree(clock)
    return clocks


def test_a_move_that_ran_over_widens_the_margin_for_a_while():
    clocks = agreed(canadian(0, 1, 1))
    usual = allowance(clocks[BLACK], Game(9)).usual
    clocks.charge(BLACK, usual + 0.05, usual)
    assert allowance(clocks[BLACK], Game(9)).usual == pytest.approx(usual - 0.1)
    for _ in range(16):
        clocks.charge(BLACK, 0.5, usual)
    assert allowance(clocks[BLACK], Game(9)).usual == usual


@pytest.mark.parametrize("lag", [0, 0.6])
def test_the_lines_lag_is_learned_from_a_client_that_tells_whole_seconds(lag):
    clocks, left = agreed(byo_yomi(600, 10, 3)), 600
    for _ in range(30):
        clocks.charge(BLACK, 2.37)
        left -= 2.37 + lag
        clocks.correct(BLACK, int(left), 0)
    assert clocks[BLACK].lag == pytest.approx(lag, abs=0.07)


def test_a_period_that_the_client_took_counts_as_lag():
    clocks = agreed(byo_yomi(0, 10, 3))
    clocks.charge(BLACK, 9.5)
    clocks.correct(BLACK, 10, 2)
    assert clocks[BLACK].lag == 1
