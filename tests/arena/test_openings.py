import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alphago import AlphaGoError
from alphago.arena.conditions import Conditions, parse_clock, write_clock
from alphago.arena.openings import choose_openings, seeded_openings
from alphago.go.clock import Clock


def images_of(stones):
    return {np.rot90(side, turns).tobytes() for side in (stones, stones.T) for turns in range(4)}


@pytest.mark.parametrize("size", [9, 19])
def test_seeded_openings_all_differ_and_keep_off_the_edge(size):
    boards = [
        game.stones() for game in seeded_openings(Conditions(size=size, opening_moves=4), 200)
    ]
    assert len({min(images_of(board)) for board in boards}) == 200
    assert all(abs(board[2:-2, 2:-2]).sum() == 4 for board in boards)


def test_more_openings_extend_the_same_ones_and_a_seed_changes_them():
    def lines(seed, count):
        conditions = Conditions(size=9, opening_moves=4, seed=seed)
        return [game.moves for game in seeded_openings(conditions, count)]

    assert lines(0, 5) == lines(0, 50)[:5] != lines(1, 5)


@pytest.mark.parametrize("size", [2, 3, 5, 7])
def test_an_opening_stops_when_a_small_board_is_full(size):
    (game,) = seeded_openings(Conditions(size=size, opening_moves=100), 1)
    assert len(game.moves) < 100
    assert not game.is_over


def test_records_give_their_different_starts_under_the_tournaments_komi(tmp_path):
    path = tmp_path / "openings.sgf"
    mirrored = "(;SZ[9]KM[0];B[cc];W[ee];B[aa])(;SZ[9];B[gg];W[ee];B[bb])"
    path.write_text(mirrored + "(;SZ[13];B[dd])(;SZ[9];B[ee];W[cc])")
    conditions, openings = choose_openings(Conditions(size=9, opening_moves=2), [path], 2)
    assert [[move.point for move in game.moves] for game in openings] == [[20, 40], [40, 20]]
    assert {game.komi for game in openings} == {7.5}
    assert conditions.openings
    with pytest.raises(AlphaGoError, match="no unfinished 19×19 game"):
        choose_openings(Conditions(size=19), [path], 1)


@pytest.mark.parametrize(
    ("text", "clock"),
    [
        ("300", Clock(300)),
        ("0+3x0.5", Clock(0, 0.5, periods=3)),
        ("300+60/10", Clock(300, 60, stones=10)),
    ],
)
def test_a_clock_is_read_and_written(text, clock):
    assert parse_clock(text) == clock
    assert write_clock(clock) == text


@given(st.text("01.+x/-e", max_size=8))
def test_any_text_is_refused_or_is_a_clock_with_time_on_it(text):
    try:
        clock = parse_clock(text)
    except AlphaGoError:
        return
    assert clock.after(clock.limit / 2) is not None
    assert clock.limit > 0
