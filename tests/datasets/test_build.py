import numpy as np
import pytest
from sample_records import FORMS, random_game, random_sgf

from alphago.datasets import build, selection
from alphago.datasets.build import build_dataset, read_table
from alphago.datasets.shards import read_dataset, shard_paths
from alphago.datasets.splitting import key_of, split_of
from alphago.datasets.table import Split
from alphago.errors import AlphaGoError
from alphago.go.game import Game
from alphago.go.symmetry import images
from alphago.records.sgf import read_games
from alphago.records.writing import to_sgf
from alphago.run.folder import Run
from alphago.run.stages import DataConfig


@pytest.fixture
def run(tmp_path):
    return Run.open(tmp_path / "run", "9x9", ["data.validation=0.3", "data.test=0.3"])


@pytest.fixture
def collection(tmp_path):
    def write(name, seeds, extra=b""):
        (tmp_path / name).write_bytes(b"".join(map(random_sgf, seeds)) + extra)
        return tmp_path / name

    return write


def sides(run):
    table = read_dataset(run.folder("data"))
    assert len(set(table.key.tolist())) == len(table)
    return dict(zip(table.key.tolist(), table.split.tolist(), strict=True))


def key(data):
    return key_of(read_games(data)[0])


def test_a_key_is_the_same_under_every_symmetry():
    keys = set()
    for image in images(9).tolist():
        game = Game(9)
        game.set_up(black=sorted(image[point] for point in (1, 40, 78)))
        for point in 10, 25, 61:
            game.play(image[point])
        keys.add(key(to_sgf(game)))
    assert len(keys) == 1


def test_a_key_depends_on_the_moves_and_their_colours_but_not_on_last_passes():
    plain = key(b"(;SZ[9];B[cd];W[ee])")
    assert plain == key(b"(;SZ[9]PB[Mira];B[cd];W[ee];B[];W[])")
    assert plain not in (key(b"(;SZ[9];W[cd];B[ee])"), key(b"(;SZ[9];B[cd];W[ef])"))


def test_keys_and_sides_stay_as_stored_datasets_have_them():
    assert key((FORMS / "clean-9x9.sgf").read_bytes()) == 0xFF9C076555D3AC81
    assert split_of(range(10), 0.3, 0.3).tolist() == [0, 1, 1, 2, 1, 1, 0, 1, 0, 0]


def test_consecutive_numbers_are_split_in_the_right_shares():
    split = split_of(np.arange(20_000), validation=0.1, test=0.2)
    assert np.bincount(split) / len(split) == pytest.approx([0.7, 0.1, 0.2], abs=0.01)
    assert ((split == Split.TEST) == (split_of(np.arange(20_000), 0.3, 0.2) == Split.TEST)).all()


def test_every_skipped_game_is_counted_and_listed(run, collection):
    extra = random_sgf(0) + random_sgf(0, size=13) + b"(;SZ[9];B[aa];W[aa])(;SZ[9];B[])"
    source = collection("games.sgf", range(5), extra)
    result = build_dataset(run, [source])
    assert (result["games"], result["positions"]) == (5, 100)
    reasons = ["duplicate", "another board size", "illegal move", "no moves"]
    assert result["skipped"] == dict.fromkeys(reasons, 1)
    lines = (run.folder("data") / "skipped.tsv").read_text("utf-8").splitlines()[1:]
    assert [line.split("\t")[:2] for line in lines] == [
        [f"{source}#{number}", reason] for number, reason in enumerate(reasons, 6)
    ]


def test_an_unknown_result_or_komi_is_no_label_and_a_handicap_adds_to_the_komi(tmp_path):
    (tmp_path / "a.sgf").write_text(
        "(;KM[65]RE[W+R];B[aa])(;KM[7]RE[?];B[bb])(;KM[0.5]RE[0]HA[2]AB[dd][pp];W[cc])"
    )
    table = read_table([tmp_path], 19, DataConfig())
    np.testing.assert_array_equal(table.komi, [np.nan, 7, 2.5])
    np.testing.assert_array_equal(table.result, [-1, np.nan, 0])
    assert table.setup.tolist() == [0, 0, 2]


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({}, [1, 2, 3, 4]),
        ({"min_rank": "5d"}, [1, 2]),
        ({"min_rank": "1p"}, [1]),
        ({"since": "2001"}, [2, 3]),
        ({"since": "2001-06"}, [2]),
        ({"until": "2001"}, [1, 2, 3]),
        ({"until": "2001-06-15"}, [1, 2]),
        ({"max_handicap": 2}, [1, 2, 3]),
        ({"max_handicap": 0}, [1, 2]),
    ],
)
def test_filters(tmp_path, settings, kept):
    (tmp_path / "a.sgf").write_text(
        "(;KM[1]BR[1p]WR[9p]DT[1990-01-01];B[aa];W[bb])"
        "(;KM[2]BR[5段]WR[9d]DT[2001-06-15];B[ab])"
        "(;KM[1]BR[2k]WR[9p]DT[2001]HA[2]AB[dd][pp];W[ac])"
        "(;KM[4];B[dd];B[pp];B[dp];W[ad])"
    )
    assert read_table([tmp_path], 19, DataConfig(**settings)).komi.tolist() == kept


def test_adding_games_keeps_the_earlier_ones_on_their_sides(run, collection):
    build_dataset(run, [collection("old.sgf", range(20), b"(;GM[3])")])
    before = sides(run)
    result = build_dataset(run, [collection("new.sgf", range(10, 40))])
    assert (result["games"], result["added"]) == (40, 20)
    assert result["skipped"] == {"not a game of Go": 1}
    assert before.items() < sides(run).items()


def test_building_again_reads_nothing_until_a_source_changes(run, collection, monkeypatch):
    source = collection("games.sgf", range(5), b"(;GM[3])")
    first = build_dataset(run, [source])
    run.begin("policy", ["data"])
    with monkeypatch.context() as patch:
        patch.delattr(selection, "games_in")
        assert build_dataset(run, [source]) == first | {"added": 0}
    assert run.stale_inputs("policy") == []
    again = build_dataset(run, [collection("games.sgf", range(6))])
    assert (again["added"], again["skipped"]) == (1, {})
    assert run.stale_inputs("policy") == ["data"]


def test_an_interrupted_build_and_a_lost_shard_are_made_good(run, collection, monkeypatch):
    source, write_shard = collection("games.sgf", range(25)), build.write_shard
    monkeypatch.setattr(build, "_SHARD_GAMES", 10)

    def write_and_stop(*arguments):
        write_shard(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(build, "write_shard", write_and_stop)
        with pytest.raises(KeyboardInterrupt):
            build_dataset(run, [source])
    result = build_dataset(run, [source])
    assert (result["games"], result["added"], result["skipped"]) == (25, 15, {})
    whole = sides(run)
    shard_paths(run.folder("data"))[0].unlink()
    assert build_dataset(run, [source])["added"] == 10
    assert sides(run) == whole


def test_the_order_in_which_workers_finish_changes_nothing(collection, monkeypatch):
    class Backwards:
        def map(self, function, tasks):
            return reversed([(task, function(task)) for task in tasks])

    monkeypatch.setattr(selection, "_BATCH_GAMES", 3)
    loss = to_sgf(random_game(0), result="W+R")
    table = read_table([collection("games.sgf", range(10), loss)], 9, DataConfig(), Backwards())
    assert table.key.tolist() == [key(random_sgf(seed)) for seed in range(10)]
    assert (table.result == 1).all()


def test_nothing_usable_says_why_and_leaves_the_size_free_to_change(run, tmp_path):
    with pytest.raises(AlphaGoError, match="no SGF files in"):
        build_dataset(run, [tmp_path])
    with pytest.raises(AlphaGoError, match=r"(?s)another board size.*19×19, not 9×9.*--set size"):
        build_dataset(run, [FORMS / "clean-19x19.sgf"])
    resized = Run.open(run.path, settings=["size=19"])
    assert build_dataset(resized, [FORMS / "clean-19x19.sgf"])["games"] == 1
