import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alphago.records.values import parse_date, parse_komi, parse_margin, parse_rank, parse_winner


@pytest.mark.parametrize(
    ("komi", "spellings"),
    [
        (6.5, "6.5|6,5|+6.50|6.5 points|6目半|6집반|6½|6 1/2|\uff16.\uff15|650|325|3.25"),
        (7.5, "7.500000|375|750|3.75|3¾|3又3/4子|黑贴3又3/4子"),
        (7, "7|700|3.5子"),
        (40, "40|40.0"),
        (0.5, ".5|半目"),
        (-5.5, "-5.5|−5.5"),
        (None, "|65|350|50|6.3|0.75|nan|inf|1e3|6.5.1|six"),
    ],
)
def test_komi(komi, spellings):
    assert {text: parse_komi(text)[0] for text in spellings.split("|")} == dict.fromkeys(
        spellings.split("|"), komi
    )


@pytest.mark.parametrize(
    ("winner", "spellings"),
    [
        (
            "B",
            "B+|b + r|B+3,5|B+0.0|Black+Resign|Black wins by 3.5|White resigns|白超时负|흑 불계승",
        ),
        ("W", "W+F|White won on time|B resigned|白中盘胜|黑方认输|白半目勝ち|흑 시간패"),
        ("draw", "0|Draw|jigo|和棋|持碁|무승부"),
        (None, "|?|Void|Unfinished|Both lost|无胜负|X+|B+W+|B-3|3.5|Resign|Black wins?"),
    ],
)
def test_result(winner, spellings):
    assert [text for text in spellings.split("|") if parse_winner(text) != winner] == []


def test_ranks_are_in_order():
    ranks = [
        parse_rank(text) for text in ["18级", "3 kyu", "1k*", "初段", "5D?", "9단", "1p", "P9段"]
    ]
    assert ranks == sorted(set(ranks))
    assert parse_rank("9p & 5p") == parse_rank("5p, 23rd Honinbo")
    assert parse_rank("2300") is parse_rank("Kisei") is None


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2001-05-12,13", (2001, 5, 12)),
        ("2001.5.12 10:30", (2001, 5, 12)),
        ("20010512", (2001, 5, 12)),
        ("2001年5月", (2001, 5)),
        ("05/12/2001", (2001,)),
        ("2001-2002", (2001,)),
        ("?", None),
    ],
)
def test_date(text, date):
    assert parse_date(text) == date


@given(st.text() | st.text("0123456789.,-+/ ½半子目段pdkBW"))
def test_any_text_gives_a_sensible_value_or_none(text):
    komi, _ = parse_komi(text)
    assert komi is None or (abs(komi) <= 361 and komi % 0.5 == 0)
    assert parse_winner(text) in ("B", "W", "draw", None)
    assert -100 < (parse_rank(text) or 0) < 110
    assert len(parse_date(text) or ()) <= 3


@pytest.mark.parametrize(
    ("text", "points"), [("B+3.5", 3.5), ("w + 12", 12), ("B+0,5", 0.5), ("W+2.50", 2.5)]
)
def test_the_margin_of_a_counted_game(text, points):
    assert parse_margin(text) == points


@pytest.mark.parametrize("text", ["B+R", "W+", "B+0", "W+T", "B+1.75", "B+1e9", "Draw", ""])
def test_no_other_result_has_a_margin(text):
    assert math.isnan(parse_margin(text))
