import threading

import pytest
from diagrams import diagram
from engines import eventually, scripted

from alphago import Choice, Colour, Game, Player, load_player
from alphago.arena.referee import Referee, Seat
from alphago.go.clock import Clock


class Acting(Player):
    def __init__(self, act):
        self.act = act

    def choose(self, game, clock=None):
        return self.act(game)


PASSER = Acting(lambda game: Choice("pass", 0.25))


def play(black, game=None, timeout=60, clock=None):
    with black:
        black.prepare(9)
        seats = {Colour.BLACK: Seat(black, timeout, clock), Colour.WHITE: Seat(PASSER, 60)}
        return Referee(game or Game(9), seats).play(seed=0)


@pytest.mark.parametrize(
    ("behaviour", "cause", "reason"),
    [
        ("crash", "crash", "exited with status 3"),
        ("refuse", "crash", "cannot think"),
        ("flood", "crash", "has no end"),
        ("nonsense", "crash", "'<b>Z99</b>', which is no move"),
        ("occupied", "illegal", "A1 is illegal"),
        ("hang", "hang", "no answer in 1 seconds"),
    ],
)
def test_an_engine_forfeits_with_its_last_words(tmp_path, behaviour, cause, reason):
    outcome = play(load_player(scripted(tmp_path, behaviour)), timeout=1 if cause == "hang" else 60)
    assert (outcome.result, outcome.forfeit.cause) == ("W+F", cause)
    assert reason in outcome.forfeit.reason
    assert outcome.forfeit.stderr.endswith("last words")


@pytest.mark.parametrize("behaviour", ["slow", "hang"])
def test_the_referee_keeps_the_clock(tmp_path, behaviour):
    outcome = play(load_player(scripted(tmp_path, behaviour)), clock=Clock(0.09))
    assert (outcome.result, outcome.forfeit.cause) == ("W+T", "time")


def test_each_move_comes_off_the_clock():
    seats = {colour: Seat(load_player("random"), 60, Clock(100)) for colour in Colour}
    game = Referee(Game(5), seats).play(seed=0).game
    assert sum(seat.moves for seat in seats.values()) == len(game.moves)
    for seat in seats.values():
        assert seat.seconds > 0
        assert 100 - seat.clock.main == pytest.approx(seat.seconds)


def test_resigning_is_no_forfeit(tmp_path):
    outcome = play(load_player(scripted(tmp_path, "resign")))
    assert (outcome.result, outcome.forfeit) == ("W+R", None)


def test_our_own_player_forfeits_with_its_traceback():
    forfeit = play(Acting(lambda game: 1 / 0)).forfeit
    assert forfeit.cause == "crash"
    assert "lambda" in forfeit.stderr
    assert "ZeroDivisionError" in forfeit.reason


@pytest.mark.parametrize("spec", ["alphabeta,depth=50", "uct,visits=1000000000,memory=1"])
def test_our_own_player_stops_thinking_when_it_is_closed_after_a_hang(spec):
    before = set(threading.enumerate())
    assert play(load_player(spec), timeout=0.2).forfeit.cause == "hang"
    assert eventually(lambda: set(threading.enumerate()) <= before)


def test_an_answer_after_the_forfeit_changes_nothing():
    release, threads = threading.Event(), []

    def block(game):
        threads.append(threading.current_thread())
        try:
            release.wait()
        finally:
            return Choice("E5")  # noqa: B012

    outcome = play(Acting(block), timeout=0.2)
    release.set()
    threads[0].join()
    assert (outcome.result, outcome.game.moves) == ("W+F", [])


def test_a_player_cannot_touch_the_referees_board():
    def cheat(game):
        game.play("E5")
        game.komi = -100
        return Choice("pass")

    outcome = play(Acting(cheat))
    assert outcome.result == "W+7.5"
    assert outcome.win_rates == {1: 0.25}


def test_dead_stones_do_not_win_the_game():
    game = diagram("""
        . . . X O . .
        . O . X O . .
        . . . X O O O
        X X X X O . .
        . . . X O . .
        . . . X O O O
        . . . X O . .
    """)
    assert game.score() < 0
    assert play(PASSER, game).result == "B+6.5"
