import pytest
from browsing import expect, serving
from daydreamer import Daydreamer


@pytest.fixture
def open_tab(browser, url):
    """Opens the page, and afterwards checks that it threw nothing and asked nobody else."""
    contexts, faults, addresses = [], [], []

    def open_tab(at=url, **device):
        if not contexts:
            contexts.append(browser.new_context(reduced_motion="reduce", **device))
        page = contexts[0].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))
        page.goto(at)
        expect(page.locator("#status")).to_have_text("Your move")
        return page

    yield open_tab
    contexts[0].close()
    assert faults == []
    assert all(address.startswith("http://127.0.0.1:") for address in addresses)


@pytest.fixture(scope="module")
def player():
    return Daydreamer()


@pytest.fixture(scope="module")
def url(player):
    with serving(player) as url:
        yield url
