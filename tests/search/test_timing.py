from threading import Event
from types import SimpleNamespace

import pytest

from alphago import Game, load_player
from alphago.go.clock import Clock
from alphago.search import timing
from alphago.search.timing import Allowance, Timer, allowance

LAG = 0.01


@pytest.fixture(scope="module")
def positions():
    """Black's turns in a game that goes on until the board is full."""
    game, player, positions = Game(9), load_player("random"), []
    while not game.is_over:
        positions.append(game.copy())
        game.play(player.choose(game).move)
    return positions[::2]


@pytest.mark.parametrize(
    "clock", [Clock(10), Clock(1, 0.5, periods=3), Clock(0, 1, periods=1), Clock(1, 2, stones=10)]
)
def test_taking_the_longest_every_time_loses_neither_the_game_nor_a_period(positions, clock):
    periods = clock.periods
    for game in positions:
        allowed = allowance(clock, game)
        assert 0 <= allowed.usual <= allowed.longest
        clock = clock.after(allowed.longest + LAG)
        assert clock.periods == periods


def test_the_middle_game_gets_the_most_time(positions):
    clock, spent = Clock(300), []
    for game in positions:
        spent.append(allowance(clock, game).usual)
        clock = clock.after(spent[-1])
    assert spent[10] > 1.5 * max(spent[0], spent[-1])


def test_five_seconds_a_move_are_mostly_used():
    assert 4 < allowance(Clock(0, 5, stones=1), Game(9)).usual < 5


def seconds_taken(monkeypatch, seconds, shares, qs=(0.1, 0.0)):
    """On a clock of our own, with a tree that makes 100 visits in each hundredth of a second."""
    steps = 0
    monkeypatch.setattr(timing, "time", SimpleNamespace(monotonic=lambda: steps / 100))

    def report():
        moves = [
            SimpleNamespace(visits=share * steps, q=q) for share, q in zip(shares, qs, strict=True)
        ]
        return SimpleNamespace(visits=100 * steps, moves=moves)

    timer = Timer(seconds)
    steps += 1
    while timer.allows(SimpleNamespace(report=report)):
        steps += 1
    return pytest.approx(steps / 100, abs=0.025)


def test_it_stops_early_when_the_choice_cannot_change(monkeypatch):
    assert seconds_taken(monkeypatch, Allowance(1, 2), shares=(100, 0)) == 0.5


@pytest.mark.parametrize("clock", [Clock(0, 1, stones=1), Clock(0, 1, periods=3)])
def test_a_period_that_cannot_be_saved_is_used(monkeypatch, clock):
    assert seconds_taken(monkeypatch, allowance(clock, Game(9)), shares=(100, 0)) == 0.92


def test_it_runs_long_when_the_best_moves_are_close(monkeypatch):
    assert seconds_taken(monkeypatch, Allowance(1, 2), shares=(52, 48)) == 2
    assert seconds_taken(monkeypatch, Allowance(1, 2), shares=(70, 30), qs=(0.0, 0.1)) == 2


def test_given_seconds_are_used_whatever_the_tree_says(monkeypatch):
    assert seconds_taken(monkeypatch, 1.0, shares=(100, 0)) == 1
    assert seconds_taken(monkeypatch, 1.0, shares=(50, 50)) == 1


def test_given_visits_are_searched_whatever_the_clock_says():
    reports = []
    load_player("uct,visits=200").choose(Game(5), Clock(0), report=reports.append)
    assert reports[-1].visits == 200


def test_with_no_time_left_it_still_moves():
    assert Game(5).is_legal(load_player("uct,resign=-1").choose(Game(5), Clock(0)).move)


def test_pondering_ends_when_the_tree_is_full_and_its_work_is_kept():
    player, game = load_player("uct,memory=0.2"), Game(5)
    answer = player.think(game, stop=Event()).candidates[0]
    game.play(answer.move)
    assert player.think(game, visits=1).visits >= 0.9 * answer.visits > 10
