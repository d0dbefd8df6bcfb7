"""Scripts of commands, answered to their end."""

import io
import json
import re

import pytest
from daydreamer import Daydreamer
from diagrams import CASES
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
COUNTS = json.loads((CASES / "counts.json").read_text())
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
        ("kgs-rules shinese", "unsupported rules 'shinese'. Did you mean chinese?"),
        ('kata-set-rules {"scoring": 1}', "the rules cannot be read"),
        ("lz-analyze avoid b Z9 1", "syntax error"),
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


@pytest.mark.parametrize(
    ("commands", "handicap"),
    [
        ("play b C3; play b G7; play b E5; play w D3", 3),
        ("play b C3; play w pass; play b G7", 2),
        ("play b C3; play b G7; undo", 0),
        ("set_free_handicap C3 G7; play w D3; play b E5", 2),
        ("set_free_handicap C3 G7; play w D3; play w E5", 0),
        ("set_free_handicap C3 G7; play w D3; play w E5; undo", 2),
    ],
)
def test_handicap_stones_count_however_they_come_and_a_diagram_has_none(commands, handicap):
    player = Daydreamer()
    replies(f"boardsize 9; {commands}; reg_genmove b".replace("; ", "\n"), player)
    assert player.games[-1].handicap == handicap


@pytest.mark.parametrize("name", COUNTS)
def test_a_case_is_counted_right(name):
    _, score, dead = replies(f"loadsgf {CASES / name}\nfinal_score\nfinal_status_list dead")
    assert (score[2:], {*dead.split()[1:]}) == (COUNTS[name]["score"], {*COUNTS[name]["dead"]})


def test_the_rules_outlast_a_new_board_and_decide_the_count():
    script = f"kgs-rules japanese\n{DEAD_STONE}final_score\nkata-get-rules"
    *_, score, rules = replies(script)
    assert (score, json.loads(rules[2:])["scoring"]) == ("= B+5.5", "TERRITORY")
    assert replies(f"kata-set-rules {rules[2:]}\nkata-get-rules")[1] == rules


@pytest.mark.parametrize("fault", [";W[ee])", ";W[zz])", ";W[e", "?;W[dd])", ")(;GM[3])"])
def test_loadsgf_reads_no_further_than_it_is_asked(tmp_path, fault):
    (path := tmp_path / "a.sgf").write_text(f"(;SZ[9];B[ee];W[cc];B[gc];W[cg];B[eg]{fault}")
    answers = replies(f"loadsgf {path} 4\nplay w G7\nplay w C3")
    assert answers == ["=", "? illegal move", "="]


def test_loadsgf_takes_stones_off_midway():
    assert replies(f"loadsgf {CASES / 'edited-midway.sgf'}\nplay b C3\nplay b D3")[1:] == [
        "=",
        "? illegal move",
    ]


def analysed(options, command="kata-genmove_analyze"):
    player = load_player("uct,visits=200")
    *_, line, move = replies(f"boardsize 5\n{command} b 1000 {options}", player)[1].split("\n")
    return [info.split() for info in line.split("info move ")[1:]], move


def test_a_search_keeps_to_the_moves_that_are_allowed_and_away_from_those_avoided():
    infos, move = analysed("allow b A1,B2 1 allow b C3 1 avoid w D4,E5 30", "lz-genmove_analyze")
    assert {info[0] for info in infos} == {"A1", "B2", "C3"} >= {move.split()[1]}
    assert not any({"D4", "E5"} & {*info[info.index("pv") + 2 :: 2]} for info in infos)


def test_a_line_has_as_many_moves_as_are_asked_for():
    assert len(analysed("maxmoves 2")[0]) == 2
    player = load_player("uct,visits=3")
    assert replies("boardsize 5\nlz-genmove_analyze minmoves 9", player)[1].count("info") == 9


def test_katagos_line_has_leads_and_ends_with_the_root_and_the_ownership():
    infos, _ = analysed("rootInfo true ownership true")
    first, last = dict(zip(infos[0][1::2], infos[0][2::2], strict=False)), infos[-1]
    assert all("." in first[key] for key in ("winrate", "prior", "lcb", "scoreLead", "scoreStdev"))
    assert last.index("pv") < last.index("rootInfo") < last.index("ownership") == len(last) - 26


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
