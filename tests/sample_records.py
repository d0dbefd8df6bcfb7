"""Records and archives for tests, and the command line as a user runs it."""

import io
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

from alphago.go.game import Game, position_of
from alphago.records.writing import to_sgf

FORMS = Path(__file__).parent / "records" / "forms"


def random_game(seed, size=9, moves=20):
    game = Game(size)
    for move in range(moves):
        game.play(position_of(game).random_move(1000 * seed + move))
    return game


def random_sgf(seed, size=9):
    return to_sgf(random_game(seed, size), result="B+R")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def alphago_data(*arguments):
    command = [sys.executable, "-m", "alphago", "data", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
