"""Scripts of commands, answered to their end."""

import io
import re

import pytest
from daydreamer import Daydreamer
from hypothesis import given
from hypothesis import strategies as st

from alphago import AlphaGoError, __version__, load_player
from alphago.go.clock import Clock
from alphago.gtp.commands import COMMANDS
from alphago.gtp.session import serve

DEAD_STONE = "boardsize 5\nkomi 0.5\n" + "".join(
    f"play {colour} {vertex}\n"
    for colour, vertices in (("b", "C1 C2 C3 C4 C5 A3 B3"), ("w", "D1 D2 D3 D4 D5 E2 E4 A1"))
    for vertex in vertices.split()
)
KO = "boardsize 5\nplay b A2\nplay b B1\nplay w B2\nplay w C1\nplay w A1\n"


def output(script, player=None, **options):
    sink = io.BytesIO()
    source = io.BytesIO(script if isinstance(script, bytes) else script.encode())
    serve(lambda: player or Daydreamer(), source, sink, **options)
    return sink.getvalue().decode()


def replies(script, player=None, **options):
    *whole, rest = output(script, player, **options).split("\n\n")
    assert rest == ""
    return [reply.rstrip() for reply in whole]


def test_clients_may_number_commands_and_send_any_white_space():
    script = "1 name\r\n\n  # nothing\n\t22\tprotocol_version # why\nversion\n3 what\n4\nquit\nname"
    assert output(script) == (
        f"=1 alphago\n\n=22 2\n\n= {__version__}\n\n"
        "?3 unknown command\n\n?4 unknown command\n\n= \n\n"
    )


def test_the_version_can_be_the_one_that_a_client_wants():
    assert replies("version", version="0.17") == ["= 0.17"]


def test_every_listed_command_is_known():
    names = replies("list_commands")[0][2:].split("\n")
    asked = "".join(f"known_command {name}\n" for name in [*names, "dance"])
    assert replies(asked) == ["= true"] * len(COMMANDS) + ["= false"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("boardsize 25", "unacceptable size"),
        ("boardsize 1", "unacceptable size"),
        ("boardsize nine", "syntax error"),
        ("komi nan", "syntax error"),
        ("komi 1e999", "syntax error"),
        ("play b", "syntax error"),
        ("play green A5", "syntax error"),
        ("play b B2", "illegal move"),
        ("play b A1", "illegal move"),
        ("play b F1", "illegal move"),
        ("genmove", "syntax error"),
        ("fixed_handicap 2", "invalid number of stones"),
        ("place_free_handicap 2", "board not empty"),
        ("set_free_handicap E5 D5", "board not empty"),
        ("loadsgf nowhere.sgf", "cannot load file"),
        ("time_settings -1 0 0", "syntax error"),
        ("kgs-time_settings hourglass 10", "syntax error"),
        ("kgs-rules japanese", "unsupported rules japanese: only chinese is played"),
        ("final_status_list no_stone", "syntax error"),
        ("lz-analyze b interval", "syntax error"),
    ],
)
def test_a_bad_command_is_refused_and_changes_nothing(command, reason):
    *_, before, refusal, after = replies(f"{KO}showboard\n{command}\nshowboard")
    assert refusal == f"? {reason}"
    assert after == before


def test_komi_survives_a_new_board():
    assert replies("komi 3\nboardsize 9\nclear_board\nfinal_score")[-1] == "= W+3"


def test_either_colour_moves_at_any_time_and_reg_genmove_plays_nothing():
    script = "boardsize 9\nreg_genmove W\ngenmove white\ngenmove w\nplay BLACK e5"
    assert replies(script)[1:] == ["= E5", "= E5", "= E6", "? illegal move"]


def test_a_repeated_position_is_accepted_but_a_plain_ko_is_not():
    ko = "boardsize 5\nplay b A2\nplay w B2\nplay w C1\nplay w A1\nplay b B1\n"
    answers = replies(f"{ko}play w A1\nplay w pass\nplay b pass\nplay w A1")
    assert answers[-4:] == ["? illegal move", "=", "=", "="]


def test_undo_goes_back_to_the_handicap_and_no_further():
    script = "fixed_handicap 2\nshowboard\n" + "genmove w\n" * 6 + "undo\n" * 7 + "showboard"
    answers = replies(script)
    assert answers[0] == "= D4 Q16"
    assert answers[-3:] == ["=", "? cannot undo", answers[1]]


def test_white_gets_a_point_for_each_handicap_stone():
    script = "boardsize 9\nkomi 0.5\nset_free_handicap C3 G7 E5\nfinal_score"
    assert replies(script)[-1] == "= B+77.5"


@pytest.mark.parametrize("vertices", ["C3", "C3 C3", "C3 pass", "C3 Z9"])
def test_a_bad_handicap_leaves_the_board_empty(vertices):
    answers = replies(f"set_free_handicap {vertices}\nfixed_handicap 2")
    assert answers == ["? bad vertex list", "= D4 Q16"]


def test_a_free_handicap_goes_on_from_the_standard_points():
    fixed, _, free = replies("fixed_handicap 9\nclear_board\nplace_free_handicap 13")
    assert free.startswith(fixed)
    assert len(set(free.split()[1:])) == 13


def test_loadsgf_sets_size_and_komi_and_stops_before_a_move(tmp_path):
    path = tmp_path / "a game.sgf"
    path.write_text("(;SZ[5]KM[2];B[cc];W[bb];B[dd])")
    answers = replies(f"loadsgf {path} 2\nfinal_score\nloadsgf {path}\nplay w D2\nplay w B4")
    assert answers == ["=", "= B+23", "=", "? illegal move", "? illegal move"]


def test_dead_stones_are_not_counted_as_alive():
    script = f"{DEAD_STONE}final_score\nfinal_status_list dead\nfinal_status_list seki"
    assert replies(script)[-3:] == ["= B+4.5", "= A1", "="]


def test_cleanup_passes_only_once_the_dead_stones_are_captured():
    script = DEAD_STONE + "play w pass\nkgs-genmove_cleanup b\n" * 3 + "final_status_list dead"
    first, _, second, _, third, dead = replies(script)[-6:]
    assert {first, second} == {"= A2", "= B1"}
    assert (third, dead) == ("= pass", "=")


@pytest.mark.parametrize(
    ("commands", "clock"),
    [
        ("time_settings 0 5 1", Clock(0, 5, stones=1)),
        ("time_settings 0 1 0; time_left b 0 0", None),
        ("time_settings 300 0 0; time_left b 12 0; time_left w 7 0", Clock(12)),
        ("time_settings 300 0 0; time_left b 12 0; clear_board", Clock(300)),
        ("time_settings 60 30 5; time_left b 10 2", Clock(0, 30, 0, 5, 20, 3)),
        ("kgs-time_settings absolute 9; kgs-time_settings none", None),
        ("kgs-time_settings canadian 60 30 5", Clock(60, 30, stones=5)),
        ("kgs-time_settings byoyomi 60 10 5; time_left b 20 0", Clock(20, 10, 5)),
        ("kgs-time_settings byoyomi 60 10 5; time_left b 10 2", Clock(0, 10, 2)),
        ("time_left b 40 0", Clock(40)),
    ],
)
def test_the_player_is_handed_its_clock(commands, clock):
    player = Daydreamer()
    replies(commands.replace("; ", "\n") + "\ngenmove b", player)
    assert player.clocks == [clock]


def test_the_engine_keeps_the_clock_when_the_client_does_not():
    player = Daydreamer()
    replies("time_settings 60 0 0\ngenmove b\ngenmove b", player)
    assert player.clocks[1].main < player.clocks[0].main == 60


def test_genmove_analyze_prints_its_thinking_and_then_its_move():
    lines = replies("boardsize 9\n7 lz-genmove_analyze b 1")[1].split("\n")
    assert (lines[0], lines[-1]) == ("=7", "play E5")
    assert lines[1].startswith(
        "info move E5 visits 5 winrate 6000 prior 2500 lcb 4000 order 0 pv E5 E6 D5 info move E6 "
    )


def test_a_player_that_does_not_search_plays_but_has_no_analysis():
    refusal, move = replies("lz-analyze 10\nlz-genmove_analyze b 10", load_player("random"))
    assert refusal.startswith("? random does not search")
    assert re.fullmatch(r"=\nplay [A-T]\d+", move)


def test_a_player_that_cannot_be_loaded_ends_the_conversation():
    with pytest.raises(AlphaGoError, match="unknown key"):
        serve(lambda: load_player("random,visits=1"), [b"name\n"], io.BytesIO())


def test_a_fault_in_the_player_is_one_reply_and_a_log_that_lizzie_ignores(capsys):
    class Faulty(Daydreamer):
        def choose(self, *arguments, **options):
            raise RuntimeError("D4 -> 12\ninfo")

    assert replies("genmove b\nname", Faulty()) == ["? internal error", "= alphago"]
    log = capsys.readouterr().err
    assert "RuntimeError" in log
    assert not re.search(r"^(=|\?|info|play)| -> ", log, re.MULTILINE)


WORDS = st.sampled_from(["b", "W", "pass", "a1", "C3", "0", "2", "5", "-1", "1e9", "dead", "none"])
NOISE = st.text(st.characters(exclude_characters="\n#", codec="utf-8"), max_size=4)
LINES = st.tuples(
    st.sampled_from(sorted(COMMANDS.keys() - {"quit", "loadsgf"})),
    st.lists(WORDS | NOISE, max_size=4).map(" ".join),
)


@given(st.lists(LINES, max_size=12), st.binary(max_size=20))
def test_any_line_gets_exactly_one_reply(lines, junk):
    script = "".join(f"{i} {name} {words}\n" for i, (name, words) in enumerate(lines))
    last = b"%d x%s" % (len(lines), junk.replace(b"\n", b""))
    answers = replies(b"boardsize 5\n" + script.encode() + last, load_player("random"))[1:]
    assert [int(re.match(r"[=?](\d+)", reply)[1]) for reply in answers] == [*range(len(lines) + 1)]
    assert not any("internal error" in reply for reply in answers)
