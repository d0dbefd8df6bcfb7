"""Tasks for the tests of pools and jobs. Workers import them from here by name."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from alphago.datasets.shards import read_dataset
from alphago.datasets.table import GameTable
from alphago.errors import AlphaGoError
from alphago.selfplay.job import Job
from alphago.workers.launch import open_pool

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}


def start_python(program, **options):
    """Run a program that can import this module."""
    return subprocess.Popen([sys.executable, "-c", program], env=ENVIRONMENT, **options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def square(number):
    return number * number


def refuse(number):
    raise AlphaGoError(f"{number} will not do")


def crash(_):
    os._exit(7)


def crash_once(mark):
    if not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return "survived"


def surroundings(_):
    return os.environ["OMP_NUM_THREADS"], "torch" in sys.modules


def linger_with_a_child(note):
    child = subprocess.Popen(["sleep", "600"])
    note.with_suffix(".tmp").write_text(f"{os.getpid()} {child.pid}")
    note.with_suffix(".tmp").rename(note)
    child.wait()


class Traveller:
    """Counts its copies that have arrived in a process, and those that are still there."""

    arrived = present = 0

    def __getstate__(self):
        return "anything"

    def __setstate__(self, _):
        self.is_copy = True
        Traveller.arrived += 1
        Traveller.present += 1

    def __del__(self):
        Traveller.present -= hasattr(self, "is_copy")


def count_travellers(_):
    return Traveller.arrived, Traveller.present


def play_nothing(payload, numbers, slots):
    """Make games of no moves, note their numbers in a log, and wait while a gate file exists."""
    log, gate, gated_from = payload
    with log.open("a") as file:
        file.write("".join(f"{number}\n" for number in numbers))
    while numbers.start >= gated_from and gate.exists():
        time.sleep(0.02)
    zeros = np.zeros(len(numbers), np.int32)
    return GameTable(
        size=5,
        actions=np.zeros(0, np.int16),
        lengths=zeros,
        setup=zeros,
        komi=zeros.astype(np.float32),
        result=zeros.astype(np.float32),
        key=np.array(numbers, np.uint64),
        split=zeros.astype(np.uint8),
    )


def logged(log):
    """The numbers of the games that `play_nothing` has begun."""
    return sorted(map(int, log.read_text().split())) if log.exists() else []


def stored(folder):
    """The numbers of the games in a folder."""
    return sorted(read_dataset(folder).key.tolist())


def meet(task):
    """Wait until so many tasks are under way at once, and say where this one ran."""
    folder, number, count = task
    (folder / str(number)).touch()
    wait_until(lambda: len(list(folder.iterdir())) >= count)
    return os.getpid(), os.environ.get("LOCAL_RANK")


def run_job(play, payload, workers, ray, **limits):
    with open_pool(workers, ray) as pool:
        return Job(**limits).run(pool, play, lambda: payload)
