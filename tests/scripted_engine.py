"""A GTP engine for tests: `scripted_engine.py FOLDER BEHAVIOUR`.

It passes, unless it is told to misbehave. In FOLDER it notes its commands and its process's id.
"""

import os
import subprocess
import sys
import time
from pathlib import Path


def note(name, line):
    with (folder / name).open("a") as file:
        print(line, file=file)


def genmove():
    print("last words", file=sys.stderr, flush=True)
    match behaviour:
        case "crash":
            sys.exit(3)
        case "crash-once" if len((folder / "pids").read_text().split()) <= 2:
            sys.exit(3)  # The first process is the try-out, and the second plays.
        case "hang":
            note("pids", subprocess.Popen(["sleep", "100"]).pid)
            note("hanging", "")
            time.sleep(100)
        case "slow":
            time.sleep(0.1)
        case "flood":
            while True:
                print("x" * 10_000)
        case "occupied":
            return "= A1"
        case "nonsense":
            return "= <b>Z99</b>"
        case "refuse":
            return "? cannot think"
        case "resign":
            return "= RESIGN"
        case "untidy":
            return "a banner\r\n\r\n= PASS\r"
    return "= pass"


folder, behaviour = Path(sys.argv[1]), sys.argv[2]
note("pids", os.getpid())
if behaviour == "stillborn":
    sys.exit("no weights found")
for command in sys.stdin:
    note("commands", command.strip())
    if behaviour == "plain" and command.startswith(("set_free_handicap", "time_", "kata-")):
        print("? unknown command", end="\n\n", flush=True)
    elif behaviour == "raw" and command.startswith("kata-raw-nn"):
        print("= symmetry 0\nwhiteWin 0.75\nwhiteLoss 0.25\nwhiteLead 3.5", end="\n\n", flush=True)
    else:
        print(genmove() if command.startswith("genmove") else "=", end="\n\n", flush=True)
