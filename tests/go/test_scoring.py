import numpy as np
import pytest
from diagrams import diagram
from hypothesis import given
from hypothesis import strategies as st

from alphago import AlphaGoError, Colour, Game, load_player
from alphago.core import Position, read_life_and_death
from alphago.go.game import position_of
from alphago.go.scoring import NODES, Status, count, count_by, final_score, ownership, result_of
from alphago.go.vertex import to_point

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


@pytest.mark.parametrize(
    ("rules", "lead"),
    [("aga", 77.5), ("New Zealand", 80.5), ("tromp-taylor", 80.5), ("korean", 76.5)],
)
def test_other_rules_give_other_points_for_a_handicap(rules, lead):
    assert Game(9, komi=0.5, handicap=4, rules=rules).score() == lead


def test_unknown_rules_are_refused():
    with pytest.raises(AlphaGoError, match="Did you mean chinese"):
        Game(rules="shinese")


def test_a_dead_stone_is_a_point_of_territory_and_a_prisoner():
    counted = count(diagram(INVADED, komi=6.5, rules="japanese"))
    assert counted.prisoners == {Colour.BLACK: 1, Colour.WHITE: 1}
    assert counted.lead == (18 + 1) - (12 + 1) - 6.5


def test_the_eyes_of_a_seki_are_no_territory():
    game = diagram(
        """
        . X . O . O X
        X X X O O O X
        O O O X X X X
        . . O X . . .
        . . O X . . .
        . . O X . . .
        . . O X . . .
        """,
        komi=0,
        rules="japanese",
    )
    counted = count(game)
    assert counted.stones(Status.DEAD) == []
    assert counted.territory[0].tolist() == [0] * 7
    assert counted.lead == 12 - 8


def test_a_seki_stands_while_its_outside_liberties_are_open():
    game = diagram("""
        . X X X . O X
        O O O O O O X
        X X . . X X X
        X X X X X . X
        . X . X X X X
        X X X O O O O
        O O O O . O .
    """)
    assert count(game).stones(Status.DEAD) == []


def judged(game, dead, certainty):
    """The count where the estimate gives each stone its points, but for those called `dead`."""
    estimate = game.stones().astype(np.float32)
    for vertex in dead:
        estimate.flat[to_point(vertex, game.size)] *= -certainty
    return count_by(game, read_life_and_death(position_of(game), estimate, NODES))


@pytest.mark.parametrize("estimate", [-0.1, 0.1])
def test_a_safe_group_has_its_eye_however_doubtful_the_estimate(estimate):
    game = diagram("""
        . X . X . X .
        X X X X X X X
        X X X X X X X
        X X X X X X X
        X O O O O O X
        X O . . . O X
        X O . . . O X
    """)
    likely = np.ones((7, 7), np.float32)
    likely[4:, 1:6] = estimate
    assert (read_life_and_death(position_of(game), likely, NODES)[4:, 1:6] == -1).all()


def test_a_seki_in_which_two_stones_are_sent_and_one_returned_stands():
    game = diagram("""
        . X X O . X .
        X X O O O X O
        . X X O O O .
        X X X X X O O
        . X . X X X X
        X X X X . X .
        X . X X X X X
    """)
    assert judged(game, ["F7", "F6"], 0.3).stones(Status.DEAD) == []


def test_a_race_that_the_next_move_decides_leaves_both_on_the_board():
    game = diagram("""
        . X O O . . .
        O O X O . . .
        O O X O . . .
        X X X O . . .
        . . X O . . .
        . . X O . . .
        . . X O . . .
    """)
    assert judged(game, ["A6", "B6", "A5", "B5"], 0.3).stones(Status.DEAD) == []


def test_a_stone_that_dead_ones_could_take_for_nothing_needs_no_protection():
    game = diagram(
        """
        . O O . X . . . .
        X X X X X . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . O . . . O . .
        . . . . . . . . .
        . . . . . . . . .
        . . O . . . O . .
        . . . . . . . . .
        """,
        rules="japanese",
    )
    dead = game.stones() > 0
    counted = count_by(game, np.full((9, 9), -1, np.float32))
    assert (counted.status == Status.DEAD).tolist() == dead.tolist()
    assert counted.territory[game.stones() >= 0].max() == -1


def test_a_point_that_must_be_filled_once_the_dame_are_is_no_territory():
    game = diagram(
        """
        . . . X O . .
        . X . X O . .
        . . . X O O .
        X X X X O . .
        . . X O O O .
        . . X O . O .
        . . . X . O .
        """,
        rules="japanese",
    )
    counted = count(game)
    assert counted.territory[6].tolist() == [1, 1, 0, 0, 0, 0, -1]
    assert counted.owners[6].tolist() == [1, 1, 1, 1, 0, -1, -1]


def test_an_unfinished_game_gets_an_estimate():
    game = Game(9)
    for move in "C3", "G7", "C7", "G3":
        game.play(move)
    assert count(game).is_rough
    assert not count(diagram(INVADED)).is_estimate


@given(st.integers(0, 10**6), st.integers(2, 7), st.integers(0, 60))
def test_a_pass_alive_chain_outlasts_any_play_by_the_opponent(seed, size, moves):
    position = Position(size)
    for move in range(moves):
        position.play(position.random_move(seed + move), position.to_play)
    stones = position.stones()
    against = -stones.astype(np.float32)  # An estimate by which every chain is dead.
    is_safe = (read_life_and_death(position, against, nodes=0) == 1) & (stones == 1)
    for move in range(200):
        position.to_play = -1
        position.play(position.random_move(seed + move), -1)
    assert (position.stones()[is_safe] == 1).all()


def test_results_are_written_as_in_sgf():
    assert [result_of(lead) for lead in (2.5, -10.0, 0.0)] == ["B+2.5", "W+10", "0"]
