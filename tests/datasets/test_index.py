import chores
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphago.datasets import index as index_module
from alphago.datasets.index import Index
from alphago.datasets.shards import read_dataset, shard_paths, tables_in, write_shard
from alphago.datasets.table import GameTable


def games(numbers):
    """Each has its own number for every move and kept ply, and from none to two of both."""
    keys = np.array(numbers)
    counts, rows = (keys % 3).astype(np.int32), np.repeat(keys, keys % 3)
    zeros = np.zeros(len(keys), np.int32)
    columns = rows.astype(np.int16), counts, zeros, zeros, zeros, keys.astype(np.uint64), zeros
    return GameTable(5, *columns, kept=counts, plies=rows.astype(np.int32))


def assert_holds(table, numbers):
    for name, array in games(numbers).arrays().items():
        assert np.array_equal(getattr(table, name), array), name


def fill(folder, chunks):
    for numbers in chunks:
        Index(folder).add(numbers, games(numbers))


@settings(max_examples=15)
@given(st.lists(st.integers(1, 12), min_size=1, max_size=30), st.data())
def test_chunks_in_any_order_are_merged_and_found_by_their_place(tmp_path_factory, sizes, data):
    folder, ends = tmp_path_factory.mktemp("job"), np.cumsum([0, *sizes]).tolist()
    chunks = data.draw(st.permutations(list(map(range, ends, ends[1:]))))
    chunks = chunks[: data.draw(st.integers(1, len(chunks)))]
    fill(folder, chunks)
    held = sorted(number for chunk in chunks for number in chunk)
    assert_holds(read_dataset(folder), held)
    first = data.draw(st.integers(0, len(held) - 1))
    stop = data.draw(st.integers(first + 1, len(held)))
    assert_holds(Index(folder).read([range(first, stop)]), held[first:stop])
    assert [shard.name for shard in Index(folder).shards] == [p.name for p in shard_paths(folder)]


def test_many_chunks_leave_few_shards_but_large_ones_stay(tmp_path, monkeypatch):
    fill(tmp_path / "small", (range(n, n + 1) for n in range(75)))
    assert [shard.games for shard in Index(tmp_path / "small").shards] == [64, 8, 1, 1, 1]
    monkeypatch.setattr(index_module, "LARGE_BYTES", 1)
    fill(tmp_path / "large", (range(n, n + 1) for n in range(9)))
    assert len(shard_paths(tmp_path / "large")) == 9


def test_a_kill_in_the_middle_of_a_merge_doubles_no_game(tmp_path):
    fill(tmp_path, [range(0, 2), range(2, 5), range(5, 6)])
    write_shard(tmp_path / "0000000000-0000000004.h5", games(range(5)))
    assert chores.stored(tmp_path) == list(range(6))
    Index(tmp_path).tidy()
    assert len(list(tmp_path.glob("*.h5"))) == 2
    assert_holds(Index(tmp_path).read([range(6)]), range(6))


def test_readers_keep_up_with_a_merge(tmp_path):
    fill(tmp_path, (range(n, n + 1) for n in range(7)))
    stale, reading = Index(tmp_path), tables_in(tmp_path)
    first = next(reading)
    fill(tmp_path, [range(7, 8)])
    assert_holds(GameTable.join([first, *reading]), range(8))
    assert_holds(stale.read([range(2, 5)]), range(2, 5))


@pytest.mark.parametrize("content", [None, b""])
def test_an_index_that_is_lost_is_made_again(tmp_path, content):
    fill(tmp_path, [range(3), range(5, 9)])
    path = tmp_path / "index.json"
    path.unlink() if content is None else path.write_bytes(content)
    assert Index(tmp_path).games == 7
