"""Serving the web board, and using it as a person does."""

from contextlib import contextmanager
from threading import Thread

from playwright.sync_api import expect

from alphago.go.vertex import to_point
from alphago.web.server import BoardServer

expect.set_options(timeout=30_000)


@contextmanager
def serving(player, port=0):
    server = BoardServer(player, "127.0.0.1", port)
    thread = Thread(target=server.serve_until_stopped)
    thread.start()
    try:
        yield server.url
    finally:
        server.should_exit = True
        thread.join()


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
    content = text if isinstance(text, bytes) else text.encode()
    file = {"name": "mine.sgf", "mimeType": "text/plain", "buffer": content}
    page.set_input_files("#file", file)


def count_of(page, text):
    expect(page.locator("#number")).to_have_text(text)


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    return download.value.path().read_bytes()


def new_game(page, **choices):
    page.click("#new")
    for name, value in choices.items():
        page.select_option(f"[name={name}]", str(value))
    page.get_by_role("button", name="Start").click()
