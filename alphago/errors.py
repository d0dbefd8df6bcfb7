"""The error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class AlphaGoError(Exception):
    """Something that the user can mend. The command line prints it without a traceback."""


class DamagedFile(AlphaGoError):
    """A file of ours that was cut short or overwritten."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that names the choice nearest to `word`, or lists them all."""
    known = list(choices)
    if nearest := get_close_matches(word, known, n=1, cutoff=0.5):
        return f"Did you mean {nearest[0]}?"
    return f"The choices are: {', '.join(known)}." if known else "There are none to choose from."
