"""Any record's bytes as UTF-8, by its `CA`.

This comes before parsing, because in GBK, Big5 and Shift JIS the second byte of a character may be
a bracket or a backslash.
"""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import pairwise

# Files that name a standard mostly hold the superset that Windows uses.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "iso8859-1": "cp1252",
}
_OF_GO_RECORDS = ("cp1252", "cp1251", "gb18030", "big5", "cp932", "euc_jp", "iso2022_jp_2", "cp949")
_CHARACTER_SET = re.compile(r"utf-8$|iso8859|cp(12|8|9)\d\d|gb|big5|euc|shift|koi8|mac-|tis")
_SAMPLE_BYTES = 2**16

_DECLARATION = re.compile(rb"CA\s{0,9}\[([^\]]{1,40})\]")
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}+(?:[\x80-\xff][\x40-\x7e]?)++|\x1b\$[^\x1b]++\x1b\(.")
_ESCAPED_SECOND_BYTE = re.compile(rb"(?<=[\x80-\xff])\\([\\\]])")
_END_OF_VALUE = re.compile(r"(?<!\\)\]\s*+(?:[;()\[]|[A-Za-z]{1,20}\[)")


def to_utf8(data: bytes) -> tuple[bytes, str]:
    """Return the text, and the names of any encodings that had to be guessed.

    Each CA holds until the next, since a collection may have been joined from many files.
    """
    if not (unicode := json.detect_encoding(data)).startswith("utf-8"):
        return data.decode(unicode, "replace").encode(), ""
    if data.isascii() and b"\x1b$" not in data:
        return data, ""
    parts = [_recode(data[a:b]) for a, b in pairwise([0, *_later_roots(data), len(data)])]
    guesses = dict.fromkeys(guess for _, guess in parts if guess)
    return b"".join(text for text, _ in parts), " or ".join(guesses)


def _later_roots(data: bytes) -> Iterator[int]:
    """Where each game that declares its encoding begins, other than the file's first game."""
    after = 0
    for declaration in _DECLARATION.finditer(data):
        start = data.rfind(b"(;", after, declaration.start())
        if start > 0 and data[after:start].rstrip(b" \t\r\n\xef\xbb\xbf").endswith(b")"):
            yield start
        after = declaration.end()


def _recode(data: bytes) -> tuple[bytes, str]:
    declared, first = _declared(data), re.search(rb"[\x80-\xff]|\x1b\$", data)
    sample = data[max(first.start() - 20, 0) :][:_SAMPLE_BYTES] if first else b""
    encoding = _encoding_of(sample, declared) if sample else "utf-8"
    if encoding == "utf-8":
        return data, ""
    # Some programs escape a character's second byte as if it stood alone.
    if _values(_ESCAPED_SECOND_BYTE.sub(rb"\1", sample), encoding) > _values(sample, encoding):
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


def _encoding_of(sample: bytes, declared: str | None) -> str:
    """CA is often left as it was when a record is converted, and servers cut characters in two."""
    text = codecs.utf_8_decode(sample, "replace")[0]
    broken = text.count("\ufffd") - sample.count("\ufffd".encode())
    whole = sum(not character.isascii() for character in text) - broken
    if declared and declared != "utf-8":
        # A short name in two-byte characters may pass by chance for UTF-8's two-byte letters.
        is_chance = (
            len(sample.decode(declared, "replace")) < len(sample)
            and max(text, default="") < "\u0800"
        )
        return "utf-8" if whole and not broken and not is_chance else declared
    if whole and whole >= (broken if declared else 4 * broken):
        return "utf-8"
    import chardet  # Few records need it, and every worker would wait for it to load.

    counts = {encoding: _values(sample, encoding) for encoding in _OF_GO_RECORDS}
    possible = [encoding for encoding in counts if counts[encoding] == max(counts.values())]
    words = _FOREIGN_WORD.findall(sample)  # The moves would drown them.
    found = chardet.detect(
        b" ".join(words), include_encodings=possible, no_match_encoding=possible[0]
    )
    name = codecs.lookup(found["encoding"] or possible[0]).name
    return _SUPERSETS.get(name, name)


def _values(sample: bytes, encoding: str) -> int:
    """How many values end where the grammar expects it."""
    return len(_END_OF_VALUE.findall(sample.decode(encoding, "replace")))
