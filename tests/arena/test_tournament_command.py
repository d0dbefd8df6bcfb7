import json
import signal
import subprocess
import sys
from functools import partial

import pytest
from engines import eventually, needs_proc, scripted, survivors


def command(out, *arguments):
    return [sys.executable, "-m", "alphago", "tournament", "--size=5", f"--out={out}", *arguments]


def test_a_killed_tournament_continues_with_no_game_lost_or_counted_twice(tmp_path):
    line = command(tmp_path, "random", "random", "--games=600", "--workers=2", "--json")
    log = tmp_path / "games.jsonl"
    with subprocess.Popen(line) as driver:
        assert eventually(lambda: log.exists() and log.read_text().count("\n") > 5)
        driver.kill()
    kept = log.read_text().splitlines()[:-1]
    assert len(kept) < 599

    answer = json.loads(subprocess.check_output([*line, "--anchor=random=1000"]))
    games = log.read_text().splitlines()
    assert games[: len(kept)] == kept
    assert len(games) == len({json.loads(game)["sgf"] for game in games}) == 600
    assert len(list((tmp_path / "games").iterdir())) == 600
    best, worst = answer["players"]
    assert best.keys() >= {"name", "elo", "low", "high", "games", "wins", "forfeits"}
    assert best["elo"] >= worst["elo"]
    assert 1000 in (best["elo"], worst["elo"])
    assert best["wins"] + worst["wins"] == best["games"] == 600


@needs_proc
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_no_child_outlives_the_driver(tmp_path, workers, ending):
    line = command(tmp_path / "out", scripted(tmp_path, "hang"), "random", f"--workers={workers}")
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as driver:
        assert eventually((tmp_path / "hanging").exists)
        assert len(survivors(tmp_path)) >= 2
        driver.send_signal(ending)
        assert "Traceback" not in driver.communicate()[1]
    assert eventually(lambda: not survivors(tmp_path), seconds=10)


def test_the_table_shows_names_as_they_are(tmp_path):
    line = command(tmp_path, "[bold]:smile:[/x]=random", "random", "--games=2")
    assert "[bold]:smile:[/x] " in subprocess.check_output(line, text=True)
