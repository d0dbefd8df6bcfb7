import pytest
from engines import GNUGO, commands, needs_gnugo, needs_proc, scripted, survivors

from alphago import Game, load_player
from alphago.go.clock import Clock


def test_only_new_moves_are_sent_until_the_game_takes_another_course(tmp_path):
    game = Game(9, 6.5)
    with load_player(scripted(tmp_path)) as player:
        game.play("C3")
        game.play(player.choose(game).move)
        game.play("D4")
        player.choose(game)
        game.undo()
        player.choose(game)
    start = ["boardsize 9", "clear_board", "komi 6.5", "play B C3"]
    assert commands(tmp_path) == [
        *[*start, "genmove W", "play B D4", "genmove W"],
        *[*start, "play W pass", "genmove B", "quit"],
    ]


def test_a_handicap_is_declared(tmp_path):
    with load_player(scripted(tmp_path)) as player:
        player.choose(Game(9, 0.5, handicap=2))
    assert commands(tmp_path)[2:5] == ["komi 0.5", "set_free_handicap C3 G7", "genmove W"]


def test_an_engine_with_no_optional_commands_gets_the_same_game(tmp_path):
    with load_player(scripted(tmp_path, "plain")) as player:
        assert player.choose(Game(9, 0.5, handicap=2), Clock(60)).move == "pass"
    assert commands(tmp_path)[4:7] == ["komi 2.5", "play B C3", "play B G7"]


@pytest.mark.parametrize(
    ("clock", "settings", "left"),
    [
        (Clock(59.9), "59 0 0", "59 0"),
        (Clock(0, 10, periods=3), "0 10 1", "10 1"),
        (Clock(0, 60, stones=10, period_used=20.5, stones_played=4), "0 60 10", "39 6"),
    ],
)
def test_the_clock_is_told(tmp_path, clock, settings, left):
    with load_player(scripted(tmp_path)) as player:
        player.choose(Game(9), clock)
    assert commands(tmp_path)[3:5] == [f"time_settings {settings}", f"time_left B {left}"]


def test_banners_capitals_and_carriage_returns_are_put_up_with(tmp_path):
    with load_player(scripted(tmp_path, "untidy")) as player:
        assert [player.choose(Game(9)).move for _ in range(2)] == ["pass", "pass"]


@needs_proc
def test_closing_ends_the_engine(tmp_path):
    with load_player(scripted(tmp_path)) as player:
        player.prepare(9)
        assert survivors(tmp_path)
    assert not survivors(tmp_path)


@needs_gnugo
def test_gnu_go_plays_legally_with_a_handicap_and_a_clock():
    game = Game(9, 0.5, handicap=3)
    with load_player(GNUGO) as player:
        for _ in range(4):
            game.play(player.choose(game, Clock(60)).move)
    assert abs(game.stones()).sum() == 7
