import gzip
import tarfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from sample_records import random_game, random_sgf, tarred, zipped

from alphago.errors import AlphaGoError
from alphago.records import refusals
from alphago.records.refusals import Reason, Skipped
from alphago.records.sources import named_records, read_file, read_records

FILES = {
    "a/1.sgf": random_sgf(1),
    "a/棋譜 2.SGF": random_sgf(2),
    "a/._1.sgf": b"\0\5\26\7",
    "index.html": b"<html>",
    "z.sgf": b"(;B[",
}
DOWNLOADED = Path(__file__).parents[3] / "shared" / "games" / "as-downloaded.zip"


def outcomes(path):
    """The moves of each game that was read, and the message of each that was not."""
    return [e.message if isinstance(e, Skipped) else e[1].moves for e in named_records(path)]


@pytest.mark.parametrize("kind", ["folder", "zip", "", "gz", "bz2", "xz"])
def test_folders_and_archives_of_any_name_give_the_same_games(tmp_path, kind):
    path = tmp_path / "my games"
    if kind == "folder":
        for name, content in FILES.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
        (path / "a" / "loop").symlink_to(path)
    else:
        path.write_bytes(zipped(FILES) if kind == "zip" else tarred(FILES, kind))
    assert [record.moves for record in read_records([path])] == [
        random_game(seed).moves for seed in (1, 2)
    ]
    skipped = [entry[:2] for entry in named_records(path) if isinstance(entry, Skipped)]
    assert skipped == [(f"{path}/z.sgf", Reason.CUT_OFF)]


def test_one_file_is_read_whole_or_refused_by_name(tmp_path):
    with pytest.raises(AlphaGoError, match="no SGF files"):
        read_file(tmp_path)
    (tmp_path / "a.sgf").write_bytes(random_sgf(1) * 2)
    assert len(read_file(tmp_path / "a.sgf")) == 2
    (tmp_path / "a.sgf").write_bytes(random_sgf(1) + b"(;GM[3])")
    with pytest.raises(AlphaGoError, match=r"a\.sgf#2: not a game of Go"):
        read_file(tmp_path / "a.sgf")


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "game.sgf.gz").write_bytes(gzip.compress(random_sgf(1)))
    assert outcomes(Path("~/game.sgf.gz")) == [random_game(1).moves]
    with pytest.raises(AlphaGoError, match="no file or folder ~nobody-at-all"):
        outcomes(Path("~nobody-at-all/game.sgf"))


@pytest.mark.parametrize("compression", ["", "gz"])
def test_a_truncated_tar_gives_what_it_has_and_says_so(tmp_path, compression):
    whole = tarred({f"{seed}.sgf": random_sgf(seed) for seed in range(100)}, compression)
    (tmp_path / "games").write_bytes(whole[: len(whole) // 2])
    found = outcomes(tmp_path / "games")
    assert found[0] == random_game(0).moves
    assert "damaged or incomplete" in found[-1]


def test_a_bad_member_of_a_zip_spoils_no_other(tmp_path):
    files = {"1.sgf": b"(;C[mark])", "inner.zip": b"PK", "2.sgf": random_sgf(2)}
    (tmp_path / "games").write_bytes(zipped(files, zipfile.ZIP_STORED).replace(b"mark", b"dent"))
    damaged, nested, good = outcomes(tmp_path / "games")
    assert "damaged" in damaged
    assert "archive inside an archive" in nested
    assert good == random_game(2).moves


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, lambda b: zipped({"a.sgf": b}), lambda b: tarred({"a.sgf": b})]
)
def test_a_file_past_the_limit_is_refused_without_being_held(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(refusals, "MAX_FILE_BYTES", 8 * 2**20)
    (tmp_path / "large").write_bytes(pack(bytes(9 * 2**20)))
    tracemalloc.start()
    found = outcomes(tmp_path / "large")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found == ["the file is too large: the limit is 8 MiB"]
    assert peak < 2 * 2**20


@pytest.mark.parametrize(
    ("kind", "cause"), [(tarfile.REGTYPE, "archive is too large"), (tarfile.XHDTYPE, "too long")]
)
def test_a_tar_is_refused_on_the_word_of_its_header(tmp_path, kind, cause):
    member = tarfile.TarInfo("a.sgf")
    member.size, member.type = 2 * refusals.MAX_ARCHIVE_BYTES, kind
    (tmp_path / "large").write_bytes(gzip.compress(member.tobuf(tarfile.GNU_FORMAT)))
    (message,) = outcomes(tmp_path / "large")
    assert cause in message


@pytest.mark.skipif(not DOWNLOADED.exists(), reason="needs ../shared/games/as-downloaded.zip")
def test_every_game_from_the_servers_is_read():
    records = list(read_records([DOWNLOADED]))
    assert len(records) == 605
    assert {record.komi for record in records} == {None, 0, 6.5, 7.5}
