"""Specs of other programs to play against, and what became of their processes."""

import shlex
import shutil
import sys
import time
from pathlib import Path

import pytest

GNUGO = "gtp:gnugo --mode gtp --level 1 --chinese-rules --capture-all-dead --positional-superko"
needs_gnugo = pytest.mark.skipif(
    not (shutil.which("gnugo") or shutil.which("/usr/games/gnugo")),
    reason="GNU Go is not installed",
)
needs_proc = pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="there is no /proc")


def scripted(folder, behaviour="pass"):
    """The spec of scripted_engine.py, named "engine"."""
    script = Path(__file__).with_name("scripted_engine.py")
    return "engine=gtp:" + shlex.join([sys.executable, "-S", str(script), str(folder), behaviour])


def commands(folder):
    return (folder / "commands").read_text().splitlines()


def survivors(folder):
    """The scripted engine's processes, and their children, that still run."""
    return [pid for pid in (folder / "pids").read_text().split() if _is_running(pid)]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def _is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
