"""A record as text: its last position, and what was understood."""

from alphago.records.record import Record

_OUTCOMES = {"B": "Black won", "W": "White won", "draw": "a draw", None: "unknown"}


def describe(name: str, record: Record) -> str:
    """A heading, the board after the last move, and a line for each fact."""
    stones = record.as_json()
    facts = {
        "Black": _player(record.black, record.black_rank),
        "White": _player(record.white, record.white_rank),
        "Date": record.date,
        "Rules": record.rules,
        "Board": f"{record.size}×{record.size}",
        "Komi": "unknown" if record.komi is None else f"{record.komi:g}",
        "Handicap": record.handicap,
        "Set-up X": " ".join(stones["setup_black"]),
        "Set-up O": " ".join(stones["setup_white"]),
        "Moves": str(len(stones["moves"])),
        "Result": _OUTCOMES[record.winner] + (f" ({record.result})" if record.result else ""),
    }
    lines = [f"{label:<9} {value}" for label, value in facts.items() if value]
    lines += [f"{'Note':<9} {note}" for note in record.notes]
    return "\n".join([name, "", str(record.game()), "", *lines, ""])


def _player(name: str, rank: str) -> str:
    return f"{name or 'unnamed'}, {rank}" if rank else name
