"""Studying on the page, in a real browser. Nothing that a person did may be lost."""

import json
import re

import httpx
import pytest
from browsing import count_of, expect, new_game, place_of, play, saved, serving, stones, upload
from diagrams import CASES
from sample_records import FORMS

from alphago import load_player
from alphago.records.sgf import read_games
from alphago.records.syntax import cut_games
from alphago.records.tree import read_tree
from alphago.study.analyze_file import review_file

RECORD = r"""(;SZ[9]RU[Korean]KM[6.5]DT[2020-01-02]BR[3k]RE[W+R]OGS_ID[7]
    ;B[ee]C[A \[good\] start]TR[ee]LB[aa:x];W[cc](;B[gc];W[cg])(;B[gg]))"""


def shapes(data):
    trees = (read_tree(game.whole) for game in cut_games(data, whole=True))
    return [
        [(node.properties | {"CA": 0}, len(node.children)) for node in root.walk()]
        for root in trees
    ]


def click(page, vertex, size=9):
    page.mouse.click(*place_of(page, vertex, size))


def status(page):
    return expect(page.locator("#status"))


@pytest.fixture
def page(open_tab):
    page = open_tab()
    upload(page, RECORD)
    count_of(page, "0 / 4")
    return page


@pytest.fixture(scope="module")
def search_url():
    with load_player("search,visits=60") as player, serving(player) as url:
        yield url


def test_another_move_is_a_variation_and_undo_deletes_nothing(page):
    page.click("#forward")
    click(page, "A1")
    count_of(page, "2 / 2")
    page.click("#undo")
    page.click("#undo")
    count_of(page, "0 / 2")
    root = read_tree(saved(page))
    assert [each.properties["W"] for each in root.children[0].children] == [["cc"], ["ai"]]
    assert (len([*root.walk()]), root.properties["RE"]) == (7, ["W+R"])


def test_every_form_is_saved_with_all_that_was_in_it(page):
    expected = json.loads((FORMS / "expected.json").read_text("utf-8"))
    for data in [(FORMS / name).read_bytes() for name in expected if "games" in expected[name]]:
        with page.expect_response("**/api/board"):
            upload(page, data)
        assert shapes(saved(page)) == shapes(data)
        page.wait_for_timeout(120)  # Chromium drops the eleventh download in a second.
    with page.expect_response("**/api/board"):
        upload(page, RECORD)
    assert shapes(saved(page)) == shapes(RECORD.encode())


def test_variations_are_walked_promoted_deleted_and_restored(page):
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown":
        page.keyboard.press(key)
    status(page).to_contain_text("Black played G3")
    page.click("#promote")
    assert read_games(saved(page))[0].as_json()["moves"][-1] == "B G3"
    page.click("#remove")
    count_of(page, "2 / 4")
    page.click("#restore")
    count_of(page, "3 / 3")
    page.click("#tree", position={"x": 33, "y": 11})
    count_of(page, "1 / 3")


def test_marks_are_shown_and_a_comment_is_edited(page):
    page.click("#forward")
    expect(page.locator(".markup")).to_have_text(["", "x"])
    expect(page.locator("#comment")).to_have_value("A [good] start")
    page.locator("#comment").press_sequentially("p]\\")
    assert "p]\\" in read_tree(saved(page)).children[0].comment


def test_no_click_is_lost_while_the_board_is_redrawn(page):
    for number, vertex in enumerate(["E5", "E6", "D5", "F5", "E4", "D6", "F6", "D4"], 1):
        expect(page.locator(".candidate").first).to_be_visible()
        page.mouse.click(*place_of(page, vertex), delay=80)
        expect(stones(page)).to_have_count(number)


def test_a_live_game_outlasts_an_undo_from_earlier_a_new_game_and_a_load(open_tab):
    page = open_tab()
    play(page, "C3", answer="E5")
    play(page, "C4", answer="E6")
    page.click("#back")
    page.click("#back")
    page.click("#undo")
    count_of(page, "0 / 4")
    new_game(page)
    expect(page.get_by_role("alert")).to_contain_text("The earlier game is kept")
    upload(page, RECORD)
    expect(page.locator("#facts")).to_contain_text("2020-01-02")
    page.select_option("#games", index=0)
    page.click("#last")
    status(page).to_have_text("White played E6. Your move")


@pytest.mark.parametrize("handicap", [6, 9])
def test_white_plays_against_a_large_handicap(open_tab, search_url, handicap):
    page = open_tab(search_url)
    new_game(page, handicap=handicap)
    status(page).to_contain_text("White played")


def test_an_unfinished_game_gets_an_estimate(page):
    page.click("#last")
    page.click("#count")
    status(page).to_contain_text("Estimate:")


def test_a_click_turns_a_group_dead_or_alive_and_the_sum_is_shown(page):
    upload(page, (CASES / "territory.sgf").read_text())
    count_of(page, "0 / 30")
    page.click("#last")
    status(page).to_have_text("Black wins by 4.5")
    expect(page.locator("#sums")).to_contain_text("White: 22 territory + 1 prisoners + 6.5 komi")
    click(page, "F5")
    expect(page.locator(".dead")).to_have_count(14)
    click(page, "F5")
    status(page).to_have_text("Black wins by 4.5")


def test_a_beginner_who_has_lost_plays_to_the_count(open_tab, search_url):
    page = open_tab(search_url)
    new_game(page, size=5, level=1)
    page.click("#new")
    page.fill("#komi", "-40")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#facts")).to_contain_text("komi -40")
    for _ in range(100):
        page.wait_for_selector("#ask:enabled, #count[aria-pressed=true]")
        if page.get_attribute("#count", "aria-pressed") == "true":
            break
        before = page.text_content("#number")
        page.click("#ask")
        expect(page.locator("#number")).not_to_have_text(before)
        status(page).to_contain_text(re.compile("Your move|wins"))
    status(page).to_have_text(re.compile(r"Black wins by \d+"))


def test_the_game_goes_on_after_the_server_restarts(open_tab, player):
    with serving(player) as url:
        page = open_tab(url)
        play(page, "C3", answer="E5")
    click(page, "C4")
    expect(page.locator("#offline")).to_be_visible()
    with serving(player, httpx.URL(url).port):
        status(page).to_have_text("White played E6. Your move")
        expect(page.locator("#offline")).to_be_hidden()


@pytest.mark.parametrize("control", ["#views [value=priors]", "#tools [value=play]", "#slider"])
def test_the_arrows_step_after_a_control_was_used(page, control):
    page.focus(control)
    page.keyboard.press("ArrowRight")
    count_of(page, "1 / 4")
    expect(page.get_by_label("Search", exact=True)).to_be_checked()


@pytest.mark.parametrize(("width", "height"), [(360, 740), (740, 360), (1024, 600)])
def test_a_full_board_fits_any_screen_with_labels_that_can_be_read(open_tab, width, height):
    page = open_tab(viewport={"width": width, "height": height})
    new_game(page, size=19)
    label = page.locator("#grid text").get_by_text("T", exact=True).first
    box = page.locator("#board").bounding_box()
    assert label.bounding_box()["height"] >= 10
    assert box["y"] + box["height"] <= height
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_binary_file_is_named_so_and_a_collection_gives_its_good_games(page):
    upload(page, b"\x89PNG\r\n\x1a\n\0\0")
    expect(page.get_by_role("alert")).to_have_text(
        "Cannot load mine.sgf: not an SGF file: it is not text"
    )
    upload(page, "(;PB[One];B[aa])(;B[zz])(;PB[Three];B[aa])")
    expect(page.get_by_role("alert")).to_contain_text("Left out game 2: move 1")
    expect(page.locator("#games option")).to_have_text(["1. One – White", "2. Three – White"])


def test_new_game_opens_with_the_last_settings(page):
    new_game(page, size=13, handicap=3, level=4)
    page.reload()
    page.click("#new")
    found = [page.input_value(f"#{name}") for name in ("size", "handicap", "komi", "level")]
    assert found == ["13", "3", "0.5", "4"]


def test_a_problem_is_set_up_and_played(page):
    for tool, vertex in ("W", "A1"), ("B", "A2"), ("B", "C3"), ("E", "C3"):
        page.check(f"#tools [value={tool}]")
        with page.expect_response("**/api/analysis"):
            click(page, vertex)
    page.check("#tools [value=play]")
    click(page, "B1")
    expect(page.locator("#player-B small")).to_have_text("1 captured")


def test_the_review_lists_the_mistakes_and_shows_the_better_line(page):
    page.click("#review")
    expect(page.locator("#summary")).to_contain_text("Japanese rules, komi 6.5.")
    assert len(page.get_attribute(".curve.lead", "points").split(",")) == 2 * 5
    page.keyboard.press("e")
    expect(page.locator(".played")).to_have_count(1)
    expect(page.locator(".order").first).to_have_text("1")
    assert page.locator("#mistakes li").count() == page.locator("#graph .mistake").count() > 0


def test_a_file_that_analyze_wrote_opens_with_its_review(page, player, tmp_path):
    (path := tmp_path / "a.sgf").write_text(RECORD)
    done = review_file(path, player)
    upload(page, done.sgf.read_bytes())
    expect(page.locator("#mistakes li")).to_have_count(len(done.review.mistakes))
    expect(page.locator("#summary")).to_contain_text("first choice")


def test_the_search_is_shown_in_the_papers_terms_and_walked_down(open_tab, search_url):
    page = open_tab(search_url)
    page.click("#paper")
    first = page.locator("#candidates tr").first
    expect(first).to_contain_text("%")
    q, u, total = (float(x.replace("−", "-")) for x in first.inner_text().split()[-3:])
    assert q + u == pytest.approx(total, abs=0.016)
    first.click()
    status(page).to_contain_text("In the search’s tree, after")
    expect(first).to_contain_text("%")
    expect(stones(page)).to_have_count(1)
    page.get_by_role("button", name="Root").click()
    expect(stones(page)).to_have_count(0)
