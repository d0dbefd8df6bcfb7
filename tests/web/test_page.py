"""The page, in a real browser."""

from browsing import count_of, expect, new_game, place_of, play, saved, stones, upload

from alphago.records.sgf import read_games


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
    expect(page.locator(".legend b")).to_have_text(["60%", "B+2.0", "70%", "50%"])
    expect(page.locator("#graph .curve")).to_have_count(4)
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
    new_game(page, size=13, handicap=4, rules="Japanese", level=9)
    expect(page.locator("#status")).to_have_text("White played G7. Your move")
    assert player.budgets[-1] == 9
    page.click("#resign")
    expect(page.locator("#status")).to_have_text("White wins by resignation")
    [record] = read_games(saved(page))
    assert record.rules == "Japanese"
    assert (record.size, record.handicap, record.komi, record.result) == (13, 4, 0.5, "W+R")


def test_a_record_is_loaded_and_stepped_through(open_tab):
    page = open_tab()
    upload(page, "a shopping list")
    expect(page.get_by_role("alert")).to_contain_text("Cannot load mine.sgf: not an SGF file")
    upload(page, "(;SZ[7]PB[<img src=x>];B[aa];W[bb];B[cc])")
    expect(page.locator("#player-B b")).to_have_text("<img src=x>")
    page.keyboard.press("End")
    expect(stones(page)).to_have_count(3)
    page.keyboard.press("ArrowLeft")
    expect(stones(page)).to_have_count(2)
    page.click("#first")
    count_of(page, "0 / 3")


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
