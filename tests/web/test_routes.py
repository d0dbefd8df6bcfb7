import asyncio
import json
import socket
import time

import httpx
import pytest
from browsing import serving

from alphago import AlphaGoError
from alphago.web import turns
from alphago.web.server import BoardServer

EMPTY = {"size": 9, "komi": 7.5, "handicap": 0, "black": [], "white": [], "moves": []}
GAME = EMPTY | {"moves": [["B", "E5"]], "to_play": "W"}


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        yield client


def messages(response):
    return [json.loads(line) for line in response.iter_lines()]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:8019"},
        {"Host": "192.0.2.1"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_host_name_or_origin_is_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/move", json={"game": GAME}, headers=headers).status_code == 403


def test_the_page_may_load_nothing_from_elsewhere(client):
    response = client.get("/", headers={"Host": "localhost:8019"})
    assert response.status_code == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("route", "question", "reason"),
    [
        ("board", {"game": GAME, "play": "E5"}, "E5 is illegal: the point is occupied"),
        ("board", {"game": GAME | {"size": 50}}, "the board size must be from 2 to 19"),
        ("board", {"game": GAME | {"moves": [["B", "pass"]] * 2001}}, "at most 2000"),
        ("board", {"line": [{"C": ["a]b"]}]}, "should match pattern"),
        ("board", {}, "it needs a game or a line"),
        ("board", [], "the request"),
        ("new", {"size": 5, "komi": 0.5, "handicap": 3}, "handicap on 5×5 is not possible"),
        ("move", {"game": GAME, "strength": "beginer"}, "Did you mean beginner?"),
        ("analysis", {"game": GAME, "visits": 10**9}, "visits"),
    ],
)
def test_a_bad_question_is_refused_with_its_reason(client, route, question, reason):
    response = client.post(f"/api/{route}", json=question)
    assert response.status_code == 400
    assert reason in response.json()["error"]


def test_an_upload_has_a_limit_even_without_a_declared_length(client):
    response = client.post("/api/load", content=(b"(" * 100_000 for _ in range(11)))
    assert response.status_code == 413


def test_a_saved_game_loads_as_it_was(client):
    game = client.post("/api/new", json={"size": 13, "komi": 0.5, "handicap": 3}).json()
    game |= {"moves": [["W", "G7"], ["B", "pass"]]}
    sgf = client.post("/api/save", json={"game": game, "black": "a]b\\", "result": "W+R"}).content
    loaded = client.post("/api/load", content=sgf).json()
    assert sorted(loaded["game"].pop("black")) == sorted(game.pop("black"))
    assert loaded == {"game": game, "names": {"B": "a]b\\", "W": ""}, "result": "W+R"}


def test_a_move_comes_after_the_thinking_that_led_to_it(client, player):
    first, *thinking, last = messages(client.post("/api/move", json={"game": GAME}))
    assert len(first["ownership"]) == 81
    assert [each["analysis"]["visits"] for each in thinking] == [10, 20]
    assert last == {"move": "E6"}
    assert player.budgets[-1] is None


@pytest.mark.parametrize(("asked", "level"), [({"strength": "beginner"}, 1), ({"level": 6}, 6)])
def test_a_level_is_named_by_its_number_or_by_a_word(client, player, asked, level):
    assert "move" in messages(client.post("/api/move", json={"game": GAME} | asked))[-1]
    assert player.budgets[-1] == level


def test_the_server_ends_though_an_upload_has_stalled(player):
    with socket.socket() as stalled, serving(player) as url:
        stalled.connect(("127.0.0.1", httpx.URL(url).port))
        stalled.sendall(b"POST /api/open HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n(")
        assert httpx.get(url, trust_env=False).status_code == 200


def test_a_search_stops_when_its_page_goes_away(client, player):
    with client.stream("POST", "/api/analysis", json={"game": GAME}):
        assert player.searching.wait(60)
    while player.searching.is_set():
        time.sleep(0.01)
    assert player.last_visits < 1000  # Where it would have stopped by itself.


def test_a_port_that_is_taken_is_one_message(url, player):
    with pytest.raises(AlphaGoError, match="Try another --port"):
        BoardServer(player, "127.0.0.1", httpx.URL(url).port)


def until_stopped(stop, tell):
    tell({"stopped": stop.wait(60)})


def gather(*streams):
    async def read(stream):
        return [message async for message in stream]

    async def read_all():
        return await asyncio.gather(*map(read, streams))

    return asyncio.run(read_all())


def test_analysis_gives_way_to_a_move():
    queue = turns.Turns()
    analysis = queue.take(until_stopped, gives_way=True)
    move = queue.take(lambda stop, tell: tell({"stopped": stop.is_set()}))
    assert gather(analysis, move) == [[{"stopped": True}], [{"stopped": False}]]


def test_searches_are_limited_in_number_and_in_length(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_SEARCH", 0.01)
    queue = turns.Turns()
    *served, refused = gather(*(queue.take(until_stopped) for _ in range(turns.MOST_SEARCHES + 1)))
    assert served == [[{"stopped": True}]] * turns.MOST_SEARCHES
    assert "try again" in refused[0]["error"]
