"""Positions drawn in ASCII, so that a test shows what it is about."""

from pathlib import Path

from alphago import Colour, Game

CASES = Path(__file__).with_name("cases")


def diagram(text, to_play=Colour.BLACK, komi=0.5, rules="chinese"):
    """Set up a game: X is Black, O is White, and any other mark is an empty point."""
    marks = text.split()
    game = Game(round(len(marks) ** 0.5), komi, rules=rules)
    assert game.size**2 == len(marks), "the diagram is not square"
    game.set_up(
        black=[point for point, mark in enumerate(marks) if mark == "X"],
        white=[point for point, mark in enumerate(marks) if mark == "O"],
    )
    game.to_play = to_play
    return game
