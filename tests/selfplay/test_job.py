import signal
import subprocess
from pathlib import Path

import chores
import pytest
from chores import logged, run_job, stored, wait_until


def arguments(home, games, *, workers=1, minutes=0, gated_from=0):
    payload = (home / "log", home / "gate", gated_from)
    return {
        "folder": home / "games",
        "title": "Games",
        "games": games,
        "minutes": minutes,
        "chunk": 4,
        "payload": payload,
        "workers": workers,
        "ray": None,
    }


def run(home, games, **options):
    return run_job(play=chores.play_nothing, **arguments(home, games, **options))


@pytest.fixture
def start(tmp_path):
    """Start a job in another process, and wait until it is held up in games 8 to 11."""
    drivers = []

    def start(games):
        (tmp_path / "gate").touch()
        driver = chores.start_python(
            "import chores, signal; from pathlib import PosixPath\n"
            "from chores import run_job\n"
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            f"run_job(play=chores.play_nothing, **{arguments(tmp_path, games, gated_from=8)})",
            stderr=subprocess.PIPE,
        )
        drivers.append(driver)
        wait_until(lambda: 11 in logged(tmp_path / "log"))
        return driver

    yield start
    for driver in drivers:
        driver.kill()
        driver.communicate()


@pytest.mark.parametrize("workers", [1, 2])
def test_raising_the_total_plays_only_what_is_missing(tmp_path, workers):
    assert run(tmp_path, 10, workers=workers) == 10
    assert run(tmp_path, 23, workers=workers) == 23
    assert run(tmp_path, 5, workers=workers) == 23
    assert stored(tmp_path / "games") == logged(tmp_path / "log") == list(range(23))


def test_a_deleted_shard_is_played_again(tmp_path):
    run(tmp_path, 12)
    Path(tmp_path, "games", "0000000004-0000000007.h5").unlink()
    assert run(tmp_path, 14) == 14
    assert stored(tmp_path / "games") == list(range(14))


def test_the_time_budget_carries_over(tmp_path):
    held = run(tmp_path, 10**9, minutes=0.005)
    assert run(tmp_path, 10**9, minutes=0.005) == held
    assert run(tmp_path, held + 1, minutes=10) == held + 1


def test_a_second_invocation_joins_in_and_no_game_is_played_twice(tmp_path, start):
    first = start(40)
    second = chores.start_python(
        "import chores; from pathlib import PosixPath; from chores import run_job\n"
        f"held = run_job(play=chores.play_nothing, **{arguments(tmp_path, 40, gated_from=99)})\n"
        "assert held == 40"
    )
    wait_until(lambda: 39 in logged(tmp_path / "log"))
    (tmp_path / "gate").unlink()
    assert (first.wait(60), second.wait(60)) == (0, 0)
    assert stored(tmp_path / "games") == logged(tmp_path / "log") == list(range(40))


def test_a_kill_loses_only_the_chunk_under_way(tmp_path, start):
    driver = start(20)
    driver.kill()
    driver.wait()
    assert stored(tmp_path / "games") == list(range(8))
    assert run(tmp_path, 20, gated_from=99) == 20
    assert stored(tmp_path / "games") == list(range(20))


def test_ctrl_c_finishes_the_games_under_way(tmp_path, start):
    driver = start(40)
    driver.send_signal(signal.SIGINT)
    assert b"Finishing" in driver.stderr.readline()
    (tmp_path / "gate").unlink()
    assert driver.wait(60) == -signal.SIGINT
    assert stored(tmp_path / "games") == list(range(12))


def test_a_second_ctrl_c_does_not_wait(tmp_path, start):
    driver = start(40)
    driver.send_signal(signal.SIGINT)
    driver.stderr.readline()
    driver.send_signal(signal.SIGINT)
    assert driver.wait(60) == -signal.SIGINT
    assert stored(tmp_path / "games") == list(range(8))
