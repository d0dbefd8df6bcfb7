import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def first_example(page):
    return re.search(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_python_example_plays_a_move_and_prints_the_board_and_an_analysis(capsys):
    names = {}
    exec(first_example("README.md"), names)
    printed = capsys.readouterr().out
    assert len(names["game"].moves) == 2
    assert str(names["game"]) in printed
    assert re.search(r"\d+ visits, win rate", printed)


def test_the_manual_shows_the_same_example():
    assert first_example("docs/playing.md") == first_example("README.md")
