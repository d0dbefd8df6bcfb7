"""The many spellings of komi, result, rank and date. What is ambiguous is read as None."""

import math
import re
import unicodedata
from typing import Literal

Winner = Literal["B", "W", "draw"]

_LARGEST_KOMI = 361
_WITHOUT_ITS_POINT = ("45", "50", "55", "65", "75")
"""Each may be a usual komi in tenths or hundredths."""
_FRACTIONS = {"1/2": 0.5, "半": 0.5, "반": 0.5, "1/4": 0.25, "3/4": 0.75}
_KOMI = re.compile(
    r"(?:黑?[贴貼]|コミ|덤)? ?(?P<sign>[-+]?) ?(?P<number>\d{1,6}(?:[.,]\d*)?|[.,]\d+)?"
    r" ?(?:points?|pts?|moku|[目点點집又])? ?(?P<fraction>1/2|1/4|3/4|[半반])?"
    r" ?(?:points?|pts?|[目点點집]|(?P<stones>子|stones?|zi))?",
    re.ASCII,
)

_DRAW = re.compile(
    r"0(\.0+)?|=|d|draw\b.*|drawn|tie|jigo\b.*|和[棋局]?|平局|持碁|ジゴ|引き?分け?|무승부|빅"
)
_NO_RESULT = re.compile(r"void|unknown|unfinished|no result|both|[无無][胜勝][负負]|[双雙両]")
_SHORT_RESULT = re.compile(
    r"(b|w|black|white|[黑黒白흑백])(?: ?\+ ?(.*)| ?(?:[\d.,]+|r|t|resign))?"
)
_COLOUR = re.compile(r"(\b(?:black|white|b|w)\b|[黑黒白흑백])")
_WINS = re.compile(r"\bw[io]ns?\b|[胜勝승赢贏]")
_LOSES = re.compile(r"\b(?:los[et]s?|resign(?:s|ed)|forfeit(?:s|ed))\b|[负負败敗패输輸]|投了")

_NUMERALS = str.maketrans("初一二三四五六七八九초", "11234567891")
_RANK = re.compile(r"(?<![\d.])(\d{1,2})[ -]?(p(?:ro)?\b|d(?:an)?\b|k(?:yu)?\b|[段단级級급])")
_PROFESSIONAL = re.compile(r"\bp\d|\bpro|职业|職業|프로")
_TOP_AMATEUR = 10
_DATE = re.compile(
    r"(?<!\d)(\d{4})(?:(\d\d)(\d\d)|[-./年년] ?(\d\d?)(?:[-./月월] ?(\d\d?))?)?(?!\d)", re.ASCII
)


def plain(text: str) -> str:
    """Lower case, with single spaces, and full-width digits and signs as ASCII."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", re.sub("(?=[½¼¾])", " ", text))
        text = text.replace("\u2044", "/").replace("−", "-")
    return " ".join(text.lower().split())


def whole_number(text: str) -> int | None:
    found = re.fullmatch(r"\+?([0-9]{1,6})(?:[.,]0*)?", plain(text))
    return int(found[1]) if found else None


def parse_komi(text: str) -> tuple[float | None, bool]:
    """Return the komi in points, and whether it was converted from another unit."""
    found = _KOMI.fullmatch(plain(text))
    if not found or not (found["number"] or found["fraction"]):
        return None, False
    written = float((found["number"] or "0").replace(",", "."))
    komi = written = written + _FRACTIONS.get(found["fraction"], 0)
    in_hundredths = komi >= 100 and komi % 25 == 0
    if in_hundredths:  # Fox
        komi /= 100
    # Chinese rules count stones, of two points each. Only there does a komi end in a quarter.
    if found["stones"] or (komi % 0.5 == 0.25 and 2 < komi < 5):
        komi *= 2
    elif in_hundredths and not 5 <= komi <= 8:
        return None, False
    if komi % 0.5 or komi > _LARGEST_KOMI or found["number"] in _WITHOUT_ITS_POINT:
        return None, False
    return -komi if found["sign"] == "-" and komi else komi, komi != written


def parse_winner(text: str) -> Winner | None:
    """Read `B+3.5`, `White wins on time`, `黑中盘胜` and their like."""
    text = plain(text)
    if _NO_RESULT.search(text):
        return None
    if _DRAW.fullmatch(text):
        return None if _COLOUR.search(text) else "draw"
    if found := _SHORT_RESULT.fullmatch(text):
        in_doubt = re.fullmatch(r"-.*|.*\b[bw] ?\+.*", found[2] or "")
        return None if in_doubt else "B" if _is_black(found[1]) else "W"
    _, *parts = _COLOUR.split(text)
    verdicts = set()
    for colour, words in zip(parts[::2], parts[1::2], strict=True):
        if _WINS.search(words):
            verdicts.add(_is_black(colour))
        if _LOSES.search(words):
            verdicts.add(not _is_black(colour))
    if len(verdicts) != 1 or re.search(r"\?|\bnot\b|\bor\b", text):
        return None
    return "B" if verdicts.pop() else "W"


def parse_margin(text: str) -> float:
    """The points in a result such as `B+3.5`. NaN for any other, and for quarter stones."""
    found = re.fullmatch(r"[bw] ?\+ ?([0-9]{1,3}(?:[.,][05]0?)?)", plain(text))
    return (found and float(found[1].replace(",", "."))) or math.nan


def _is_black(colour: str) -> bool:
    return colour[0] in "b黑黒흑"


def parse_rank(text: str) -> int | None:
    """A number that orders ranks: 1k is 0, 1d is 1, and 1p is above every amateur.

    A team has the rank of its weakest member.
    """
    text = plain(text).translate(_NUMERALS)
    professional = _PROFESSIONAL.search(text)
    ranks = []
    for number, unit in _RANK.findall(re.sub(r"\bp(\d)段?", r"\1p", text)):
        if unit[0] in "k级級급":
            ranks.append(1 - int(number))
        else:
            ranks.append(int(number) + _TOP_AMATEUR * bool(professional or unit[0] == "p"))
    return min(ranks, default=None)


def parse_date(text: str) -> tuple[int, ...] | None:
    """The first date, as (year, month, day) or as much of that as is certain."""
    if not (found := _DATE.search(plain(text))):
        return None
    year, *rest = (int(part) for part in found.groups() if part)
    if all(1 <= part <= most for part, most in zip(rest, (12, 31), strict=False)):
        return year, *rest
    return (year,)
