import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_records import FORMS, random_game
from sgfmill import sgf

from alphago.errors import AlphaGoError
from alphago.go.game import Game, prisoners
from alphago.go.rules import Rules
from alphago.go.vertex import PASS, Colour
from alphago.records.refusals import MAX_MOVES, MAX_NESTING, MAX_PARTS, Refusal
from alphago.records.sgf import read_games
from alphago.records.syntax import cut_games
from alphago.records.writing import to_sgf

EXPECTED = json.loads((FORMS / "expected.json").read_text("utf-8"))


def read(text):
    (record,) = read_games(text.encode() if isinstance(text, str) else text)
    return record


@pytest.mark.parametrize("name", [name for name in EXPECTED if "games" in EXPECTED[name]])
def test_a_form_reads_as_expected(name):
    records = read_games((FORMS / name).read_bytes())
    for record, expected in zip(records, EXPECTED[name]["games"], strict=True):
        assert {key: record.as_json()[key] for key in expected} == expected
        assert record.game().moves == record.moves


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refuse" in EXPECTED[name]])
def test_a_bad_form_is_refused_with_its_cause_and_its_move(name):
    with pytest.raises(AlphaGoError) as refusal:
        read_games((FORMS / name).read_bytes())
    message = str(refusal.value).lower()
    assert any(phrase in message for phrase in EXPECTED[name]["refuse"])
    assert all(move in message for move in re.findall(r"move \d+", EXPECTED[name]["why"].lower()))


@pytest.mark.parametrize("declaration", ["CA[{}]", "", "CA[UTF-8]"])
@pytest.mark.parametrize(
    ("encoding", "black", "white", "result"),
    [
        ("gb2312", "竹林听雨客", "南山小石头", "黑中盘胜"),
        ("big5", "溪邊成功", "山中也", "黑中盤勝"),  # 功 ends in a backslash, and 也 in a bracket.
        ("shift_jis", "さくら表", "入り江", "黒中押し勝ち"),  # So do 表 and 江.
        ("euc-jp", "さくら", "やまねこ", "黒中押し勝ち"),
        ("iso-2022-jp", "さくら", "入り江", "黒中押し勝ち"),
        ("euc-kr", "푸른바다", "하얀구름", "흑 불계승"),
        ("windows-1252", "Zoë", "René", "B+R"),
        ("windows-1251", "Синий кит", "Белая сова", "B+R"),
        ("utf-16", "푸른바다", "Zoë", "B+R"),
        ("utf-16-be", "푸른바다", "Zoë", "B+R"),
        ("utf-32", "푸른바다", "Zoë", "B+R"),
    ],
)
def test_an_encoding_is_read_whatever_is_declared(encoding, black, white, result, declaration):
    text = f"(;{declaration.format(encoding)}PB[{black}]PW[{white}]KM[6.5]RE[{result}];B[aa])"
    record = read(text.encode(encoding))
    assert (record.black, record.white, record.komi, record.winner) == (black, white, 6.5, "B")


def test_a_second_byte_may_be_escaped_as_if_it_stood_alone():
    name = "表".encode("shift_jis") + b"\\"
    record = read(b"(;CA[Shift_JIS]PB[%s]KM[6.5];B[aa])" % name)
    assert (record.black, record.komi) == ("表", 6.5)


def test_each_game_of_a_joined_collection_has_its_own_encoding():
    names = {"GBK": "竹林", "UTF-8": "Zoë", "EUC-KR": "바다"}
    data = b"\n".join(f"(;CA[{ca}]PB[{name}];B[aa])".encode(ca) for ca, name in names.items())
    assert [record.black for record in read_games(data)] == list(names.values())


@pytest.mark.parametrize(
    "text",
    [
        "(;SZ[ 9 ];B[a a];W[\nbb])",
        "(;SZ[9:9];B[AA];W[BB])",
        "(;SZ[9x9];b[aa];w[bb])",
        "(;SZ[9.0]GM[];B[aa]W[bb])",
        "(SZ[9];B[aa];W[bb])",
        "(;;SZ[9]OGS_ID[1];B[aa]\u00a0;W[bb])",
        "(;SZ[9]PB[Mira[3k]];B[aa]C[Tobin [2k]: hello];W[bb])",
        "A good one (;-) (;SZ[9];B[aa];W[bb]) and (that is all)",
        "(;SZ[9];B[aa](;W[bb])(;W[this branch] is broken!))",
        "(;SZ[9];B[aa];W[bb];AE[aa])",
        "(\nPB[Mira]SZ[9];B[aa];W[bb])",
        "(;SZ[9]C[It began ;B[cc];B[aa]C[Or ;B[cc];W[bb]C[Next is ;B[cc])",
        "(;CA[UTF-8]SZ[9]C[Zoë quotes (a record) (;CA[GBK\\])];B[aa];W[bb])",
    ],
)
def test_a_loose_spelling_gives_the_same_moves(text):
    record = read(text)
    assert (record.size, record.as_json()["moves"]) == (9, ["B A9", "W B8"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!DOCTYPE html><script>for(;a[i];)f()</script>", "not an SGF file: it is a web page"),
        ('{"error": "log in"}', "not an SGF file"),
        ("(;SZ[9];B[aa];W[aa])", "move 2, W A9, is illegal: the point is occupied"),
        ("(;SZ[9]AB[ab][ba];W[aa])", "move 1, W A9, is illegal: it is suicide"),
        ("(;SZ[9];B[aa];W[b])", r"move 2, W\[b\], is not a point"),
        ("(;SZ[9];B[aa];W[bb]", "cut off after move 2"),
        ("(;SZ[9];B[aa]?;W[bb])", "malformed after move 1"),
        ("(;SZ[9];B[aa]C[c:\\];W[bb];B[cc])", "swallows a move"),
        ("(;SZ[9];B[aa]C[left open;W[bb];B[cc])", "swallows a move"),
        ("(;SZ[9];B[aa];AW[ab][ba];W[bb])", "set-up stones after move 1 have no liberties"),
        ("(;SZ[9];B[aa];AB[bb];W[cc];B[bb])", "move 3, B B8, is illegal"),
        ("(;SZ[9]AB[jj])", "off the 9×9 board"),
        ("(;SZ[9]AB[ab][ba]AW[aa])", "no liberties"),
        ("(;SZ[21])", "from 2 to 19"),
        ("(;SZ[nine])", "not a board size"),
        ("(;SZ[9]SZ[19])", "two board sizes"),
        ("(;SZ[9];B[aa])(;SZ[9];B[zz])", "game 2: move 1"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(AlphaGoError, match=cause):
        read_games(text.encode())


@pytest.mark.parametrize(
    ("text", "fact", "value", "note"),
    [
        ("(;KM[65];B[aa])", "komi", None, "KM[65] is ambiguous"),
        ("(;KM[6.5]KM[0];B[aa])", "komi", None, "KM[6.5][0] is ambiguous"),
        ("(;KM[3.75];B[aa])", "komi", 7.5, "read as 7.5 points"),
        ("(;RE[B+R];B[aa]RE[W+R])", "winner", None, "the result is unknown"),
        ("(;HA[2];B[aa];W[bb])", "handicap", 0, "does not match the stones"),
        ("(;HA[2];W[aa])", "setup_black", ["D4", "Q16"], "standard points"),
        ("(;B[aa]);W[bb])", "moves", ["B A19"], "were left out"),
    ],
)
def test_nothing_is_assumed_in_silence(text, fact, value, note):
    record = read(text)
    assert record.as_json()[fact] == value
    assert note in " ".join(record.notes)


@pytest.mark.parametrize(
    ("root", "komi"),
    [
        ("AP[YuanYu]KM[0]HA[0]", None),
        ("AP[GNU Go:3.8]AP[foxwq]KM[0]", None),
        ("AP[foxwq]KM[0]HA[1]", 0),
        ("AP[foxwq]KM[0]HA[2]AB[dd][pp]", 0),
        ("AP[CGoban:3]KM[0]", 0),
    ],
)
def test_only_foxs_even_games_hide_their_komi_behind_a_zero(root, komi):
    assert read(f"(;{root};W[aa])").komi == komi


@given(st.integers(-4000, 4000), st.sampled_from(Rules), st.sampled_from(Colour))
def test_any_komi_rules_and_turn_survive_writing(quarters, rules, turn):
    game = Game(9, quarters / 4, rules=rules)
    game.play("E5")
    game.to_play = turn
    again = read(to_sgf(game)).game()
    assert (again.komi, again.rules, again.to_play) == (game.komi, rules, turn)


@pytest.mark.parametrize(
    ("root", "komi", "rules", "assumptions"),
    [
        ("RU[Korean]KM[7.5]", 7.5, "japanese", 0),
        ("RU[NZ]", 7, "new-zealand", 1),
        ("RU[日本]", 6.5, "japanese", 1),
        ("KM[6.5]", 6.5, "japanese", 1),
        ("KM[0]RU[Uchikomi]", 0, "japanese", 1),
        ("KM[375]", 7.5, "chinese", 1),
        ("", 7.5, "chinese", 2),
    ],
)
def test_the_rules_are_the_records_or_follow_from_its_komi(root, komi, rules, assumptions):
    terms = read(f"(;{root};B[aa])").terms()
    assert (terms.komi, terms.rules, len(terms.assumed)) == (komi, rules, assumptions)


def test_stones_that_are_set_up_midway_keep_the_prisoners():
    record = read("(;SZ[5]KM[0]RU[Japanese];W[aa];B[ab];B[ba];AE[ab]AW[ee];B[cc];PL[B])")
    game = record.game()
    assert (game.stones()[1, 0], game.stones()[4, 4], game.to_play) == (0, -1, Colour.BLACK)
    assert prisoners(game) == {Colour.BLACK: 1, Colour.WHITE: 0}
    assert game.score() == 1
    assert record.game(2).stones()[1, 0] == 1


def test_a_handicap_of_one_is_none():
    record = read("(;HA[1]KM[0.5];B[aa])")
    assert (record.handicap, record.setup, record.notes) == (0, [], ())


def test_a_game_stops_at_any_move_with_the_next_mover_to_play():
    record = read("(;SZ[9]HA[2];B[cc];B[gg];W[ee])")
    turns = [record.game(moves).to_play.letter for moves in range(5)]
    assert turns == ["B", "B", "W", "B", "B"]
    assert read("(;AB[aa]PL[W])").game().to_play is Colour.WHITE


def test_a_game_that_is_cut_off_spoils_none_after_it():
    games = cut_games(b"(;GM[1];B[aa])(;GM[1];B[bb]\n(;GM[1];B[cc])(;GM[1];B[dd])")
    assert [isinstance(game, Refusal) for game in games] == [False, True, False, False]


def test_a_game_may_be_nested_five_thousand_deep():
    assert len(read("(;SZ[9]" + "(;B[]" * 5000 + ")" * 5001).moves) == 5000


@pytest.mark.parametrize(
    ("part", "times", "cause"),
    [
        ("(;", MAX_NESTING, "too deep"),
        (";B[tt]", MAX_MOVES + 1, "too many"),
        (";", MAX_PARTS, "long"),
    ],
)
def test_a_game_past_a_limit_is_refused(part, times, cause):
    with pytest.raises(AlphaGoError, match=cause):
        read("(;SZ[9]" + part * times + ")")


@given(st.integers(0, 10**6), st.integers(2, 19), st.text())
def test_what_is_written_is_read_back_by_us_and_by_sgfmill(seed, size, text):
    game = random_game(seed, size)
    data = to_sgf(game, black=text, result="W+0.5", comments={0: text + ";B[aa"})
    record = read(data)
    assert (record.size, record.komi, record.winner, record.moves) == (size, 7.5, "W", game.moves)
    theirs = [node.get_move()[1] for node in sgf.Sgf_game.from_bytes(data).get_main_sequence()[1:]]
    points = [(size - 1 - at[0]) * size + at[1] if at else PASS for at in theirs]
    assert points == [move.point for move in game.moves]


def test_a_handicap_and_awkward_names_survive_writing():
    game = Game(19, 0.5, handicap=3)
    record = read(to_sgf(game, black="a]b\\", white="竹林 (;B[aa])"))
    assert (record.black, record.white) == ("a]b\\", "竹林 (;B[aa])")
    assert (record.setup, record.game().score()) == (game.setup, game.score())


PIECES = [
    b"(",
    b")",
    b";",
    b"[",
    b"]",
    b"\\",
    b"B[aa]",
    b"AB[aa:cc]",
    b"HA[3]",
    b"CA[gbk]",
    b"\x95",
]
EDITS = st.tuples(st.integers(0, 300), st.integers(0, 5), st.sampled_from(PIECES) | st.binary())


@given(st.sampled_from(sorted(EXPECTED)), st.lists(EDITS, max_size=4))
def test_a_damaged_file_is_refused_or_gives_a_playable_game(name, edits):
    data = (FORMS / name).read_bytes()
    for at, cut, piece in edits:
        data = data[:at] + piece + data[at + cut :]
    records = []
    with suppress(AlphaGoError):
        records = read_games(data)
    for record in records:
        assert read(to_sgf(record.game())).moves == record.moves
