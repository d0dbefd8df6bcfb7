import numpy as np
import pytest
from diagrams import diagram

from alphago import AlphaGoError, Colour, Game, IllegalMove
from alphago.core import encode
from alphago.go.game import position_of
from alphago.go.vertex import to_vertex

LADDER_CAPTURE, LADDER_ESCAPE = 44, 45


def marked(game, plane):
    [words], _ = encode([position_of(game)], np.zeros(1, np.uint8))
    return {to_vertex(p, game.size) for p in np.flatnonzero(words >> np.uint64(plane) & 1)}


def test_one_move_captures_two_chains():
    game = diagram("""
        O . O X
        X . O X
        . . X .
        . . . .
    """)
    game.play("B3")
    game.play("pass")
    game.play("B4")
    assert not (game.stones() == Colour.WHITE).any()


def test_suicide_is_illegal_unless_it_captures():
    game = diagram("""
        . O . .
        O X . .
        X . . .
        . . . .
    """)
    assert game.is_legal("A4")
    lonely = diagram("""
        . O .
        O . .
        . . .
    """)
    with pytest.raises(IllegalMove, match="suicide"):
        lonely.play("A3")


def test_a_ko_may_be_retaken_only_after_a_move_elsewhere():
    game = diagram("""
        . X O . .
        X O . O .
        . X O . .
        . . . . .
        . . . . .
    """)
    game.play("C4")
    with pytest.raises(IllegalMove, match="ko"):
        game.play("B4", superko=False)
    for move in "E1", "A1", "B4":
        game.play(move)
    assert game.stones()[1].tolist() == [1, -1, 0, -1, 0]


def test_sending_two_and_returning_one_is_superko():
    game = diagram("""
        . . . . .
        . . . . .
        . . . . .
        O O X . .
        . X . X .
    """)
    game.play("A1")
    game.play("C1")
    with pytest.raises(IllegalMove, match="superko"):
        game.play("B1")
    assert 21 not in position_of(game).sensible_moves()
    game.play("B1", superko=False)


def test_area_counts_stones_and_surrounded_points_but_not_shared_ones():
    game = diagram(
        """
        . X . O .
        . X . O .
        X X . O O
        . X . O .
        . X X O O
        """,
        komi=0.5,
    )
    assert game.score() == 11 - 10 - 0.5


def test_white_gets_a_point_for_each_handicap_stone():
    game = Game(9, komi=0.5, handicap=3)
    assert (game.to_play, game.score()) == (Colour.WHITE, 81 - 3.5)


def test_undo_brings_back_the_captured_stones_and_the_turn():
    game = Game(5)
    for move in "A2", "A1", "B1":
        game.play(move)
    game.undo()
    assert (game.stones()[4, 0], game.to_play) == (Colour.WHITE, Colour.BLACK)


@pytest.mark.parametrize("size", [1, 20, -3])
def test_a_board_size_out_of_range_is_refused(size):
    with pytest.raises(AlphaGoError, match="from 2 to 19"):
        Game(size)


LADDER = """
    . . . . . . . . .
    . . X X . . . . .
    . X O . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
"""


def test_a_ladder_works_on_an_open_board():
    game = diagram(LADDER)
    assert "C6" in marked(game, LADDER_CAPTURE)
    game.play("C6")
    assert marked(game, LADDER_ESCAPE) == set()


def test_a_ladder_fails_when_a_breaker_stands_in_its_path():
    game = diagram("""
        . . . . . . . . .
        . . X X . . . . .
        . X O . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . O . .
        . . . . . . . . .
        . . . . . . . . .
    """)
    assert "C6" not in marked(game, LADDER_CAPTURE)
    game.play("C6")
    assert marked(game, LADDER_ESCAPE) == {"D7"}


def test_a_ladder_fails_when_the_prey_can_capture_on_the_way():
    game = diagram("""
        . . . . . . . . .
        . . X X . . . . .
        . X O . . . . . .
        . O . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
    """)
    assert "C6" not in marked(game, LADDER_CAPTURE)
    game.play("C6")
    assert marked(game, LADDER_ESCAPE) == {"D7"}
