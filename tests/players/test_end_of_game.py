"""With `uct`, which has the search's manners and needs no weights."""

import pytest
from diagrams import diagram

from alphago import Colour, Game, load_player
from alphago.go.scoring import final_score
from alphago.players.end_of_game import EndOfGame

FINISHED = """
    . . . X O . O
    . X . X O O .
    X . X X O . O
    X X X X O O O
    . . . X O . .
    . X . X O O O
    . . . X O . .
"""
WITH_DEAD_STONES = """
    . . . X O . O
    . O . X O O .
    X X X X O . O
    . X . X O O O
    X X X X O . .
    . O . X O O O
    . . . X O . .
"""
WITH_A_GAP = """
    . . . X O . O
    . X . X O O .
    X . X X O . O
    X X X . O O O
    . . . X O . .
    . X . X O O O
    . . . X O . .
"""


def after_a_pass(text, passer=Colour.WHITE, komi=0.5):
    game = diagram(text, passer, komi)
    game.play("pass")
    return game


def move_of(game, keys="visits=600"):
    return load_player(f"uct,rave=true,{keys}").choose(game).move


@pytest.mark.parametrize("budget", ["visits=1", "visits=600", "seconds=3600"])
def test_it_answers_a_pass_with_a_pass_when_it_has_won(budget):
    assert move_of(after_a_pass(FINISHED), budget) == "pass"


def test_it_answers_a_pass_with_a_pass_when_it_has_lost_or_drawn():
    assert move_of(after_a_pass(FINISHED, Colour.BLACK)) == "pass"
    assert move_of(after_a_pass(FINISHED, komi=7)) == "pass"


def test_it_does_not_answer_a_pass_in_the_opening_though_it_has_the_only_stone():
    game = Game(9)
    game.play("E5")
    game.play("pass")
    assert game.score() > 0
    assert move_of(game) not in ("pass", "resign")


def test_it_captures_dead_stones_where_a_strict_count_would_lose_and_then_passes():
    game = after_a_pass(WITH_DEAD_STONES)
    assert game.score() < 0 < final_score(game)
    while not game.is_over:
        game.play(move_of(game))
        if not game.is_over:
            game.play("pass")
    assert 0 < game.score() <= final_score(game) == 6.5
    assert len(game.moves) <= 2 * 8 + 2


def test_far_ahead_it_takes_the_last_point_and_then_fills_nothing():
    assert move_of(diagram(WITH_A_GAP, komi=-10)) == "D4"
    assert move_of(diagram(FINISHED, komi=-10)) == "pass"


def test_a_search_that_plays_for_points_is_as_tidy():
    with load_player("search,visits=200") as player:
        assert player.choose(diagram(WITH_A_GAP, komi=-10)).move == "D4"
        assert player.choose(diagram(FINISHED, komi=-10)).move == "pass"


@pytest.mark.parametrize("passer", [Colour.WHITE, None])
def test_by_territory_it_neither_fills_its_own_nor_captures_dead_stones(passer):
    game = diagram(WITH_DEAD_STONES, passer or Colour.BLACK, komi=8.5, rules="japanese")
    if passer:
        game.play("pass")
    assert final_score(game) == 0.5
    assert move_of(game) == "pass"


def test_without_hope_it_resigns_or_if_it_may_not_it_passes():
    game = diagram(FINISHED, Colour.WHITE, komi=-10)
    assert move_of(game) == "resign"
    assert move_of(game, "visits=600,resign=-1") == "pass"


def test_white_does_not_resign_the_opening_of_a_handicap_game():
    given, played, even = Game(9, handicap=5), Game(9), Game(9)
    played.play("C3", Colour.BLACK)
    played.play("G7", Colour.BLACK)
    even.play("C3")
    answers = [EndOfGame(game).final_say("D6", 0.0, -0.8) for game in (given, played, even)]
    assert answers == ["D6", "D6", "resign"]


def test_manners_leave_the_visits_whole_and_the_seed_in_charge():
    def last_report():
        reports = []
        player = load_player("uct,visits=300,seed=4")
        choice = player.choose(diagram(WITH_A_GAP, komi=-10), report=reports.append)
        return choice, reports[-1].visits, reports[-1].candidates

    assert last_report() == last_report()
    assert last_report()[1] == 300
