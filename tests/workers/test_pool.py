from collections import Counter
from contextlib import closing
from itertools import count, islice

import chores
import pytest

from alphago.errors import AlphaGoError
from alphago.workers.launch import open_pool
from alphago.workers.local import LocalPool, Seat


@pytest.fixture(scope="module")
def pool():
    with open_pool(2) as pool:
        yield pool


@pytest.mark.parametrize("workers", [1, 2])
def test_every_task_comes_back_with_its_result(workers):
    with open_pool(workers) as pool:
        assert pool.workers == workers
        assert dict(pool.map(chores.square, range(20))) == {n: n * n for n in range(20)}


def test_tasks_are_drawn_only_as_workers_come_free(pool):
    endless = count()
    assert len(list(islice(pool.map(chores.square, endless), 5))) == 5
    assert next(endless) == 5 + pool.workers
    assert dict(pool.map(chores.square, [30])) == {30: 900}


def test_a_worker_has_one_thread_and_no_torch(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    with open_pool(2) as pool:
        assert dict(pool.map(chores.surroundings, [0])) == {0: ("1", False)}


def test_an_exception_reaches_the_caller_with_its_traceback(pool):
    with pytest.raises(AlphaGoError, match="3 will not do") as raised:
        list(pool.map(chores.refuse, [3]))
    assert "in refuse" in raised.value.__notes__[0]


def test_a_dead_worker_is_replaced_and_its_task_run_again(pool, tmp_path):
    marks = [tmp_path / name for name in "abcd"]
    assert dict(pool.map(chores.crash_once, marks)) == dict.fromkeys(marks, "survived")


def test_a_worker_that_keeps_dying_stops_the_job(pool):
    with pytest.raises(AlphaGoError, match="exited with status 7"):
        list(pool.map(chores.crash, [0]))


def test_a_shared_value_travels_once_and_is_freed_when_dropped():
    with open_pool(2) as pool:
        shared = pool.share([pool.share(chores.Traveller())])
        assert {seen for _, seen in pool.map(chores.count_travellers, [shared] * 9)} == {(1, 1)}
        del shared
        assert {seen for _, seen in pool.map(chores.count_travellers, range(9))} == {(1, 0)}


def test_neither_workers_nor_their_children_outlive_a_killed_driver(tmp_path):
    note = tmp_path / "pids"
    driver = chores.start_python(
        "import chores, pathlib; from alphago.workers.launch import open_pool\n"
        "with open_pool(2) as pool:\n"
        f"    list(pool.map(chores.linger_with_a_child, [pathlib.Path({str(note)!r})]))"
    )
    try:
        chores.wait_until(note.exists)
        pids = note.read_text().split()
        assert all(map(chores.is_running, pids))
    finally:
        driver.kill()
        driver.wait()
    chores.wait_until(lambda: not any(map(chores.is_running, pids)))


def test_each_gpu_has_one_process_that_runs_many_tasks_and_may_die(tmp_path):
    (folder := tmp_path / "met").mkdir()
    with closing(LocalPool([Seat(3, gpu=0), Seat(3, gpu=1)])) as pool:
        places = Counter(
            place for _, place in pool.map(chores.meet, [(folder, n, 6) for n in range(6)])
        )
        assert sorted((gpu, tasks) for (_, gpu), tasks in places.items()) == [("0", 3), ("1", 3)]
        crashes = [tmp_path / "crash"] * 6
        assert [said for _, said in pool.map(chores.crash_once, crashes)] == ["survived"] * 6
