"""A client that waits for each reply before it goes on."""

import os
import subprocess
import sys
from contextlib import contextmanager
from threading import Event, Thread

from daydreamer import Daydreamer

from alphago.gtp.session import serve

PATIENCE = 60


class Client:
    def __init__(self, requests, replies):
        self._requests, self._replies = requests, replies

    def send(self, line):
        self._requests.write(f"{line}\n".encode())

    def line(self):
        return self._replies.readline().decode().removesuffix("\n")

    def ask(self, command):
        self.send(command)
        return "\n".join(iter(self.line, "")).rstrip()


@contextmanager
def talking_to(load, **options):
    (source, requests), (replies, sink) = (
        (os.fdopen(read, "rb"), os.fdopen(write, "wb", 0)) for read, write in (os.pipe(), os.pipe())
    )
    engine = Thread(target=serve, args=(load, source, sink), kwargs=options, daemon=True)
    engine.start()
    with source, replies, sink:
        with requests:
            yield Client(requests, replies)
        engine.join(PATIENCE)
    assert not engine.is_alive()


def test_name_is_answered_while_the_player_is_still_loading():
    may_finish = Event()

    def load():
        may_finish.wait(PATIENCE)
        return Daydreamer()

    with talking_to(load) as client:
        assert client.ask("name") == "= alphago"
        assert client.ask("showboard").count(".") == 361
        may_finish.set()
        assert client.ask("genmove b") == "= K10"


def test_analysis_goes_on_until_the_next_line():
    with talking_to(Daydreamer) as client:
        client.send("5 lz-analyze w interval 1")
        assert client.line() == "=5"
        assert [client.line().split()[4] for _ in range(3)] == ["5", "10", "15"]
        client.send("6 name")
        assert all(line.startswith("info move") for line in iter(client.line, ""))
        assert client.line() == "=6 alphago"


def test_the_end_of_input_stops_an_analysis():
    with talking_to(Daydreamer) as client:
        client.send("lz-analyze")
        assert client.line() == "="


def test_it_ponders_after_its_move_until_the_game_is_over():
    player = Daydreamer()
    with talking_to(lambda: player, ponder=True) as client:
        client.ask("genmove b")
        assert player.searching.wait(PATIENCE)
        client.ask("kgs-game_over")
        assert not player.searching.wait(0.1)


def test_it_does_not_ponder_unasked():
    player = Daydreamer()
    with talking_to(lambda: player) as client:
        client.ask("genmove b")
        assert not player.searching.wait(0.1)


def launch(*arguments):
    command = [sys.executable, "-m", "alphago", "gtp", *arguments]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, bufsize=0, **pipes)


def test_the_command_plays_and_quits_though_its_input_stays_open():
    with launch("random", "--version-reply", "0.17") as engine:
        client = Client(engine.stdin, engine.stdout)
        assert client.ask("version") == "= 0.17"
        assert client.ask("genmove b").startswith("= ")
        assert client.ask("quit") == "="
        assert engine.wait(PATIENCE) == 0
        assert engine.stdout.read() == engine.stderr.read() == b""


def test_a_wrong_player_is_one_message():
    with launch("random,sead=1") as engine:
        assert engine.wait(PATIENCE) == 1
        message = engine.stderr.read().decode()
    assert message == "error: random,sead=1: unknown key sead. Did you mean seed?\n"
