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
    """Serves `server.content`, after acting out each of `server.faults`: a status, or "drop"."""

    def do_GET(self):
        server = self.server
        server.ranges.append(self.headers["Range"])
        fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, int):
            self.send_error(fault)
            return
        etag, start = f'"{len(server.content)}"', 0
        if server.resumes and self.headers["If-Range"] == etag:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        body = server.content[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", etag)
        self.end_headers()
        self.wfile.write(body[:100] if fault == "drop" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.faults, server.ranges, server.resumes = ARCHIVE, [], [], True
        server.url = f"http://127.0.0.1:{server.server_port}/games"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    return lambda size=19: download(replace(COLLECTIONS[size], url=server.url), tmp_path, pause=0)


def test_the_command_gives_credit_and_prints_the_path(server, tmp_path):
    done = alphago_data("download", "--url", server.url, "--out", tmp_path)
    assert done.stdout == f"{tmp_path / 'pro-19x19.tgz'}\n"
    assert "Andries Brouwer" in done.stderr


def test_what_is_here_already_is_not_fetched(server, fetch):
    assert fetch().read_bytes() == fetch().read_bytes() == ARCHIVE
    assert len(server.ranges) == 1


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_transfer_is_retried_from_where_it_stopped(server, fetch, resumes):
    server.faults, server.resumes = [503, "drop", "drop"], resumes
    assert fetch().read_bytes() == ARCHIVE
    assert server.ranges == [None, None, "bytes=100-", "bytes=200-" if resumes else "bytes=100-"]


@pytest.mark.parametrize(
    "later", [ARCHIVE, tarred({"new.sgf": random_sgf(0)})], ids=["same", "new"]
)
def test_a_later_call_goes_on_unless_the_archive_has_changed(server, fetch, later):
    server.faults = ["drop", 503, 503, 503]
    with pytest.raises(AlphaGoError, match="503"):
        fetch()
    server.content = later
    assert fetch().read_bytes() == later
    assert server.ranges[-1] == "bytes=100-"


def test_a_missing_file_is_not_asked_for_again(server, fetch):
    server.faults = [404]
    with pytest.raises(AlphaGoError, match="404"):
        fetch()
    assert len(server.ranges) == 1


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
