"""The page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from alphago.go.vertex import to_point
from alphago.records.sgf import read_games

CHROMIUM = shutil.which("chromium")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def open_tab(browser, url):
    """Opens the page, and afterwards checks that it threw nothing and asked nobody else."""
    contexts, faults, addresses = [], [], []

    def open_tab(**device):
        if not contexts:
            contexts.append(browser.new_context(reduced_motion="reduce", **device))
        page = contexts[0].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))
        page.goto(url)
        expect(page.locator("#status")).to_have_text("Your move")
        return page

    yield open_tab
    contexts[0].close()
    assert faults == []
    assert all(address.startswith(url) for address in addresses)


def place_of(page, vertex, size=9):
    row, column = divmod(to_point(vertex, size), size)
    return page.evaluate(
        """([x, y]) => {
            const place = new DOMPoint(x, y).matrixTransform(board.getScreenCTM());
            return [place.x, place.y];
        }""",
        [column, row],
    )


def play(page, vertex, answer):
    page.mouse.click(*place_of(page, vertex))
    expect(page.locator("#status")).to_have_text(f"White played {answer}. Your move")


def stones(page):
    return page.locator("#stones .stone")


def upload(page, text):
    file = {"name": "mine.sgf", "mimeType": "text/plain", "buffer": text.encode()}
    page.set_input_files("#file", file)


def test_a_game_with_an_illegal_move_an_undo_and_a_count(open_tab):
    page = open_tab()
    play(page, "C3", answer="E5")
    page.mouse.click(*place_of(page, "E5"))
    expect(page.get_by_role("alert")).to_have_text("E5 is illegal: the point is occupied")
    page.click("#undo")
    expect(stones(page)).to_have_count(0)
    page.click("#pass")
    expect(page.locator("#status")).to_have_text("White wins by 7.5")


def test_the_thinking_is_drawn_on_the_board_and_in_the_graph(open_tab):
    page = open_tab()
    play(page, "C3", answer="E5")
    expect(page.locator(".candidate .rate")).to_have_text(["60", "50", "40"])
    expect(page.locator(".legend b")).to_have_text(["60%", "70%", "50%"])
    expect(page.locator("#graph .curve")).to_have_count(3)
    page.mouse.move(*place_of(page, "D5"))
    expect(page.locator(".order")).to_have_text(["1", "2"])
    page.get_by_label("Policy").check()
    expect(page.locator(".prior")).to_have_text(["25"] * 3)
    page.get_by_label("Territory").check()
    expect(page.locator(".owner").first).to_be_visible()
    page.get_by_label("Hidden").check()
    expect(page.locator(".owner, .candidate, .prior, .curve")).to_have_count(0)


def test_a_reload_keeps_the_game_and_two_tabs_keep_two(open_tab):
    first = open_tab()
    play(first, "C3", answer="E5")
    second = open_tab()
    play(second, "E5", answer="E6")
    first.reload()
    expect(first.locator("#status")).to_have_text("White played E5. Your move")


def test_a_handicap_game_is_resigned_and_saved(open_tab, player):
    page = open_tab()
    page.click("#new")
    page.select_option("[name=size]", "13")
    page.select_option("[name=handicap]", "4")
    page.get_by_label("strong").check()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#status")).to_have_text("White played G7. Your move")
    assert player.budgets[-1] == 500
    page.click("#resign")
    expect(page.locator("#status")).to_have_text("White wins by resignation")
    with page.expect_download() as download:
        page.click("#save")
    [record] = read_games(download.value.path().read_bytes())
    assert (record.size, record.handicap, record.komi, record.result) == (13, 4, 0.5, "W+R")


def test_a_record_is_loaded_stepped_through_and_rated(open_tab):
    page = open_tab()
    upload(page, "a shopping list")
    expect(page.get_by_role("alert")).to_contain_text("Cannot load mine.sgf: not an SGF file")
    upload(page, "(;SZ[7]PB[<img src=x>];B[aa];W[bb];B[cc])")
    expect(page.locator("#player-B b")).to_have_text("<img src=x>")
    page.click("#review")
    page.wait_for_selector("#review[aria-pressed=true]")
    page.wait_for_selector("#review[aria-pressed=false]")
    assert len(page.get_attribute(".curve.win", "points").split(",")) == 2 * 4
    page.keyboard.press("ArrowLeft")
    expect(stones(page)).to_have_count(2)
    page.click("#first")
    expect(page.locator("#number")).to_have_text("0 / 3")


def test_it_is_played_by_keyboard(open_tab):
    page = open_tab()
    for key in ("b", "ArrowUp", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator("#spoken")).to_have_text("D6, empty")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("White played E5. Your move")
    page.keyboard.press("u")
    expect(stones(page)).to_have_count(0)


def test_it_fits_a_phone(open_tab):
    page = open_tab(viewport={"width": 340, "height": 700}, has_touch=True)
    page.touchscreen.tap(*place_of(page, "A1"))
    expect(stones(page)).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
