import numpy as np
import pytest
from diagrams import diagram

from alphago import Colour, Game, load_player
from alphago.go.scoring import Status, count, final_score, ownership, result_of

INVADED = """
    . . . X O . .
    . O . X O . .
    . . . X O . .
    X X X X O O O
    . . . X O . .
    . . . X O X .
    . . . X O . .
"""


def test_dead_stones_are_taken_off_before_the_count():
    game = diagram(INVADED, komi=6.5)
    assert count(game).stones(Status.DEAD) == ["B6", "F2"]
    assert final_score(game) == 28 - 21 - 6.5


def test_the_count_is_the_same_each_time_and_whoever_is_to_play():
    first, second = diagram(INVADED, Colour.BLACK), diagram(INVADED, Colour.WHITE)
    assert np.array_equal(ownership(first), ownership(second))


def test_stones_in_seki_live_and_their_shared_liberties_are_nobodys():
    game = diagram("""
        . X X X . O X
        O O O O O O X
        X X X X X X X
        . X . X . X .
        X X X X X X X
        O O O O O O O
        . O . O . O .
    """)
    counted = count(game)
    assert counted.stones(Status.DEAD) == []
    assert counted.stones(Status.SEKI) == [
        *("B7", "C7", "D7", "F7"),
        *("A6", "B6", "C6", "D6", "E6", "F6"),
    ]
    assert counted.owners[0].tolist() == [0, 1, 1, 1, 0, -1, 1]


def test_a_group_that_can_be_reduced_to_one_eye_is_dead():
    game = diagram("""
        . X X . O X .
        O O O O O X .
        X X X X X X X
        . X . X . X .
        X X X X X X X
        O O O O O O O
        . O . O . O .
    """)
    assert count(game).stones(Status.DEAD) == ["E7", "A6", "B6", "C6", "D6", "E6"]


def test_a_full_size_board_with_loose_territories():
    game = Game(19, komi=7.5)
    game.set_up(
        black=[f"K{row}" for row in range(1, 20)] + ["D4", "D10", "D16", "T1", "S16"],
        white=[f"L{row}" for row in range(1, 20)] + ["Q4", "R16", "Q10", "S15", "S17", "A19"],
    )
    assert count(game).stones(Status.DEAD) == ["A19", "S16", "T1"]
    assert final_score(game) == 19 - 7.5


@pytest.mark.parametrize("size", [5, 9, 19])
def test_a_game_that_was_filled_in_to_the_end_counts_as_it_stands(size):
    player = load_player("random")
    for _ in range(5):
        game = Game(size)
        while not game.is_over:
            game.play(player.choose(game).move)
        assert final_score(game) == game.score()


def test_white_is_given_a_point_for_each_handicap_stone():
    assert final_score(Game(9, komi=0.5, handicap=4)) == 81 - 4 - 0.5


def test_results_are_written_as_in_sgf():
    assert [result_of(lead) for lead in (2.5, -10.0, 0.0)] == ["B+2.5", "W+10", "0"]
