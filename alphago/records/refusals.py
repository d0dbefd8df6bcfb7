"""Why a game is not read or not kept, and the limits on what is read."""

from enum import StrEnum
from typing import NamedTuple

from alphago.errors import AlphaGoError

MAX_FILE_BYTES = 256 * 2**20
MAX_ARCHIVE_BYTES = 8 * 2**30
MAX_NESTING = 100_000
MAX_MOVES = 10_000
MAX_PARTS = 500_000
"""The nodes and values on one game's main line."""


class Reason(StrEnum):
    """The headings under which skipped games are counted."""

    UNREADABLE = "unreadable file"
    NOT_SGF = "not an SGF file"
    CUT_OFF = "cut off"
    MALFORMED = "malformed"
    LIMIT = "past a limit"
    NOT_GO = "not a game of Go"
    BOARD = "unsupported board"
    ILLEGAL = "illegal move"
    SETUP = "unsupported set-up"
    NO_MOVES = "no moves"
    SIZE = "another board size"
    HANDICAP = "handicap too large"
    RANK = "rank too low or unknown"
    DATE = "date out of range or unknown"
    DUPLICATE = "duplicate"


class Refusal(AlphaGoError):
    """A file or a game that cannot be used. The message names the cause."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason, self.message = reason, message

    def __str__(self) -> str:
        return self.message

    def of(self, name: str) -> "Skipped":
        return Skipped(name, self.reason, self.message)


class Skipped(NamedTuple):
    """A file or a game that was passed over, with its name."""

    name: str
    reason: Reason
    message: str


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 2**20
        raise Refusal(Reason.LIMIT, f"the file is too large: the limit is {limit} MiB")


def check_archive_size(unpacked: int) -> None:
    if unpacked > MAX_ARCHIVE_BYTES:
        limit = MAX_ARCHIVE_BYTES // 2**30
        raise Refusal(Reason.LIMIT, f"the archive is too large: the limit is {limit} GiB unpacked")


def quoted(text: str | bytes) -> str:
    """A short, printable excerpt of a file, for a message."""
    excerpt = text[:160].decode(errors="replace") if isinstance(text, bytes) else text[:160]
    excerpt = printable(" ".join(excerpt.split()))
    return excerpt if len(excerpt) <= 40 else excerpt[:40] + "…"


def printable(text: str) -> str:
    """Replace what would steer a terminal or break a line of a report."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
