from threading import Thread

import pytest
from daydreamer import Daydreamer

from alphago.web.server import BoardServer


@pytest.fixture(scope="module")
def player():
    return Daydreamer()


@pytest.fixture(scope="module")
def url(player):
    server = BoardServer(player, "127.0.0.1", port=0)
    thread = Thread(target=server.serve_until_stopped)
    thread.start()
    yield server.url
    server.should_exit = True
    thread.join()
