"""Messages on standard error, in a form that Lizzie does not mistake for replies or analysis."""

import sys


def log(message: str) -> None:
    """Print each line behind the program's name, and without the arrow of Leela Zero's log."""
    for line in message.splitlines():
        print(f"alphago: {line}".replace("->", "to"), file=sys.stderr, flush=True)
