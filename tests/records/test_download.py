import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from sample_records import alphago_data, random_sgf, tarred, zipped

from alphago.errors import AlphaGoError
from alphago.records.download import COLLECTIONS, download
from alphago.records.sources import read_records

ARCHIVE = tarred({f"games/{seed}.sgf": random_sgf(seed) for seed in range(20)})


class Handler(BaseHTTPRequestHandler):
    """Serves `server.content`, or acts out `server.fault`: a status, or "drop"."""

    def do_GET(self):
        server = self.server
        server.requests += 1
        if isinstance(server.fault, int):
            self.send_error(server.fault)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(server.content)))
        self.end_headers()
        self.wfile.write(server.content[:100] if server.fault == "drop" else server.content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.fault, server.requests = ARCHIVE, None, 0
        server.url = f"http://127.0.0.1:{server.server_port}/games"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    return lambda size=19: download(replace(COLLECTIONS[size], url=server.url), tmp_path)


def test_the_command_gives_credit_and_prints_the_path(server, tmp_path):
    done = alphago_data("download", "--url", server.url, "--out", tmp_path)
    assert done.stdout == f"{tmp_path / 'pro-19x19.tgz'}\n"
    assert "Andries Brouwer" in done.stderr


def test_what_is_here_already_is_not_fetched(server, fetch):
    assert fetch().read_bytes() == fetch().read_bytes() == ARCHIVE
    assert server.requests == 1


@pytest.mark.parametrize(("fault", "cause"), [(404, "404"), (503, "503"), ("drop", "incomplete")])
def test_a_failed_transfer_leaves_nothing_and_can_be_run_again(
    server, fetch, tmp_path, fault, cause
):
    server.fault = fault
    with pytest.raises(AlphaGoError, match=cause):
        fetch()
    assert list(tmp_path.iterdir()) == []
    server.fault = None
    assert fetch().read_bytes() == ARCHIVE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Log in</html>", "not an archive"),
        (ARCHIVE[:-300], "damaged"),
        (ARCHIVE[:-8] + bytes(8), "damaged"),
        (tarred({"README": b"Moved."}), "no games"),
    ],
    ids=["page", "truncated", "checksum", "empty"],
)
def test_what_is_not_the_archive_is_not_kept(server, fetch, tmp_path, content, cause):
    server.content = content
    with pytest.raises(AlphaGoError, match=cause):
        fetch()
    assert list(tmp_path.glob("pro*")) == []


def test_only_the_wanted_folder_of_a_repository_is_kept(server, fetch):
    folder = "alpha_zero-41ec/games/pro_games/go"
    server.content = zipped(
        {f"{folder}/9x9/a.sgf": random_sgf(1), f"{folder}/19x19/b.sgf": random_sgf(1, 19)}
    )
    assert [record.size for record in read_records([fetch(9)])] == [9]


def test_offline_it_says_how_to_supply_the_file(server, fetch):
    with socket.socket() as deaf:  # Bound but not listening, so that connections are refused.
        deaf.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{deaf.getsockname()[1]}/games"
        with pytest.raises(AlphaGoError, match=f"by hand: fetch {server.url} .*--sgf"):
            fetch()
