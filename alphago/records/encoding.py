"""Any record's bytes as UTF-8.

This comes before parsing, because in GBK, Big5 and Shift JIS the second byte of a character may be
a bracket or a backslash.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import pairwise

from charset_normalizer import from_bytes

# Files that name a standard mostly hold the superset that Windows uses.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "iso8859-1": "cp1252",
}
_EAST_ASIAN = ("gb18030", "cp932", "cp949", "cp950", "euc_jp")
_LIKELY = (*_EAST_ASIAN, "cp1252", "cp1251")
_CHARACTER_SET = re.compile(r"utf-8$|iso8859|cp(12|8|9)\d\d|gb|big5|euc|shift|koi8|mac-|tis")
_SAMPLE_BYTES = 2**16
_LEAD_IN_BYTES = 8

_DECLARATION = re.compile(rb"CA\s{0,9}\[([^\]]{1,40})\]")
_WORD = re.compile(rb"(?:[\x80-\xff][\x40-\x7e]?)+")
_ESCAPED_SECOND_BYTE = re.compile(rb"(?<=[\x80-\xff])\\([\\\]])")
_TIDY_END = re.compile(r"(?<!\\)\]\s*+(?:[;()\[]|[A-Za-z]{1,20}\[)")
_FAMILIAR = re.compile(
    r"[\d初一二三四五六七八九][段级級단급]"  # a rank
    r"|[黑黒白흑백][^\]]{0,12}[胜勝승]"  # a result
    r"|\[[李王张刘陈杨黄赵周吴張劉陳林김이박최정강조윤장]|[ぁ-ん]{2}"  # a common surname, or kana
)
_LATIN_WORD = re.compile(
    rb"[A-Za-z][\xc0-\xff]{1,2}(?![\x80-\xff])|(?<![\x80-\xff])[\xc0-\xff][a-z]{2}"
)


def to_utf8(data: bytes) -> tuple[bytes, str]:
    """Return the text, and the names of any encodings that had to be guessed.

    Each CA holds until the next, since a collection may have been joined from many files.
    """
    if wide := _wide_encoding(data):
        return data.decode(wide, "replace").encode(), ""
    if data.isascii() and b"\x1b$" not in data:
        return data, ""
    parts = [_recode(data[a:b]) for a, b in pairwise([0, *_later_roots(data), len(data)])]
    guesses = dict.fromkeys(guess for _, guess in parts if guess)
    return b"".join(text for text, _ in parts), " or ".join(guesses)


def _wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by a byte order mark or by the zeros among the first characters."""
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        head = data[:4].decode(encoding, "replace")
        if head.startswith("\ufeff") or (head.isascii() and head and "\0" not in head):
            return encoding
    return None


def _later_roots(data: bytes) -> Iterator[int]:
    """Where each game that declares its encoding begins, other than the file's first game."""
    after = 0
    for declaration in _DECLARATION.finditer(data):
        start = data.rfind(b"(;", after, declaration.start())
        if start > 0 and data[after:start].rstrip(b" \t\r\n\xef\xbb\xbf").endswith(b")"):
            yield start
        after = declaration.end()


def _recode(data: bytes) -> tuple[bytes, str]:
    declared = _declared(data)
    if not (first := re.search(rb"[\x80-\xff]", data)):
        is_shifted = b"\x1b$" in data
        return data.decode("iso2022_jp_ext", "replace").encode() if is_shifted else data, ""
    start = max(first.start() - _LEAD_IN_BYTES, 0)
    sample = data[start : start + _SAMPLE_BYTES]
    if _is_utf8(sample, declared):
        return data, ""
    encoding = declared if declared and declared != "utf-8" else _guess(sample)
    # Some programs escape a character's second byte as if it stood alone.
    if encoding in _EAST_ASIAN:
        unescaped = _ESCAPED_SECOND_BYTE.sub(rb"\1", sample)
        if _tidiness(unescaped, encoding) > _tidiness(sample, encoding):
            data = _ESCAPED_SECOND_BYTE.sub(rb"\1", data)
    return data.decode(encoding, "replace").encode(), "" if encoding == declared else encoding


def _declared(data: bytes) -> str | None:
    """The encoding that CA names, if it is known and leaves ASCII as it is."""
    if not (found := _DECLARATION.search(data)):
        return None
    try:
        name = codecs.lookup(found[1].decode().strip()).name
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name) if _CHARACTER_SET.match(name) else None


def _is_utf8(sample: bytes, declared: str | None) -> bool:
    """Whether the text is UTF-8, whatever CA says, and though a few characters may be broken."""
    text, _ = codecs.utf_8_decode(sample, "replace")  # The sample may end inside a character.
    broken = text.count("\ufffd") - sample.count("\ufffd".encode())
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    if declared in (None, "utf-8"):
        return broken <= (whole if declared else whole // 2)
    # A short name in a two-byte encoding may pass by chance for UTF-8's two-byte letters.
    return not broken and (declared not in _EAST_ASIAN or max(text, default="") >= "\u0800")


def _guess(sample: bytes) -> str:
    """Judge by what keeps the brackets whole, then by familiar words, then by the language."""

    def merit(encoding: str) -> tuple[int, int, int]:
        text = sample.decode(encoding, "replace")
        return _tidiness(sample, encoding), -text.count("\ufffd"), len(_FAMILIAR.findall(text))

    merits = {encoding: merit(encoding) for encoding in _LIKELY}
    best = [encoding for encoding in _LIKELY if merits[encoding] == max(merits.values())]
    if len(best) == 1:
        return best[0]
    words = _WORD.findall(sample)
    if "cp1252" in best and len(_LATIN_WORD.findall(sample)) >= len(words):
        return "cp1252"
    match = from_bytes(b" ".join(words), cp_isolation=best).best()
    return codecs.lookup(match.encoding).name if match else best[0]


def _tidiness(sample: bytes, encoding: str) -> int:
    """How many values end where the grammar expects it."""
    return len(_TIDY_END.findall(sample.decode(encoding, "replace")))
