import pytest

from alphago import AlphaGoError
from alphago.study.lessons import Lesson, describe


def test_a_person_is_asked_again_until_the_move_is_legal():
    answers, told = iter(["nine", *"012345678" * 5]), []
    report = Lesson("noughts", ["human", "alphabeta"]).show(told.append, lambda _: next(answers))
    assert (report["actions"][0], report["returns"]) == ("0", [-1, 1])
    assert any("nodes, value 0, line 4" in line for line in told)


def test_a_comparison_takes_turns_at_the_seats_and_gives_intervals():
    report = Lesson("noughts", ["uct,simulations=200", "random"]).compare(10)
    better, worse = report["players"]
    assert better["mean"] == -worse["mean"] > better["margin"]
    assert "uct,simulations=200  +" in describe(report)


def test_in_a_game_for_one_each_plays_the_same_deals():
    first, _ = Lesson("puzzle", ["random", "random"]).compare(3)["players"]
    assert first["gain"] == {"mean": 0, "margin": 0}


@pytest.mark.parametrize(
    ("game", "spec", "advice"),
    [
        ("nougts", "uct", "Did you mean noughts"),
        ("noughts", "utc", "Did you mean uct"),
        ("noughts", "uct,simulation=3", "Did you mean simulations"),
        ("noughts", "uct,simulations=0", "cannot be '0'"),
        ("noughts", "ismcts", "hides nothing"),
        ("nowhere:Game", "uct", "cannot import"),
    ],
)
def test_a_mistake_gets_advice(game, spec, advice):
    with pytest.raises(AlphaGoError, match=advice):
        Lesson(game, [spec]).compare(1)


@pytest.mark.parametrize("game", ["noughts", "dice", "cards"])
def test_the_page_steps_through_the_four_steps(browser, tmp_path, game):
    Lesson(game, []).draw(path := tmp_path / "tree.html")
    page = browser.new_page()
    page.set_content(path.read_text("utf-8"))
    for _ in range(4 * 20 + 3):
        page.keyboard.press("ArrowRight")
    assert page.text_content("li.now") == "4 Backup"
    assert "rootN 21" in page.text_content("svg")
