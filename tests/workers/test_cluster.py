import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import chores
import pytest
from clusters import NODE, needs_ray, sealed, two_nodes

from alphago.errors import AlphaGoError
from alphago.selfplay.job import Job
from alphago.workers.launch import open_pool

pytestmark = needs_ray


@sealed
def test_a_cluster_keeps_the_promises_of_a_pool(tmp_path):
    with two_nodes() as (cluster, _), open_pool(ray=cluster.address) as pool:
        assert pool.workers == 2
        assert dict(pool.map(chores.square, range(20))) == {n: n * n for n in range(20)}
        assert dict(pool.map(chores.surroundings, [0])) == {0: ("1", False)}

        shared = pool.share([pool.share(chores.Traveller())])
        assert {seen for _, seen in pool.map(chores.count_travellers, [shared] * 9)} == {(1, 1)}
        del shared
        assert {present for _, (_, present) in pool.map(chores.count_travellers, range(9))} == {0}

        with pytest.raises(AlphaGoError, match="3 will not do"):
            list(pool.map(chores.refuse, [3]))
        assert [said for _, said in pool.map(chores.crash_once, [tmp_path / "a"])] == ["survived"]
        with pytest.raises(AlphaGoError, match="3 workers in a row died"):
            list(pool.map(chores.crash, [0]))


@sealed
def test_a_job_ends_with_exactly_its_games_though_a_node_is_killed_midway(tmp_path):
    log, gate = tmp_path / "log", tmp_path / "gate"
    gate.touch()

    job = Job(tmp_path / "games", "Games", games=60, minutes=0, chunk=4)
    with (
        two_nodes() as (cluster, node),
        open_pool(ray=cluster.address) as pool,
        ThreadPoolExecutor() as background,
    ):
        held = background.submit(job.run, pool, chores.play_nothing, lambda: (log, gate, 16))
        try:
            chores.wait_until(lambda: {19, 23} <= set(chores.logged(log)))  # Both nodes are busy.
            cluster.remove_node(node, allow_graceful=False)
            cluster.add_node(**NODE)
            chores.wait_until(lambda: len(chores.logged(log)) > 24)  # So is the one that joined.
        finally:
            gate.unlink()
        assert held.result() == 60
    assert chores.stored(job.folder) == list(range(60))
    assert len(chores.logged(log)) == 60 + job.chunk


@sealed
def test_each_gpu_of_a_node_has_one_process_that_runs_many_tasks(tmp_path):
    with two_nodes() as (cluster, _):
        cluster.add_node(**NODE | {"num_cpus": 2, "num_gpus": 2})
        with open_pool(ray=cluster.address, device="auto") as pool:
            assert (pool.gpus, pool.workers) == (2, 2 + 8)
            (folder := tmp_path / "met").mkdir()
            tasks = [(folder, number, 10) for number in range(10)]
            places = Counter(place for _, place in pool.map(chores.meet, tasks))
            assert sorted((gpu or "", n) for (_, gpu), n in places.items()) == [
                ("", 1),
                ("", 1),
                ("0", 4),
                ("1", 4),
            ]
            crashes = [tmp_path / str(number) for number in range(2)]
            assert [said for _, said in pool.map(chores.crash_once, crashes)] == ["survived"] * 2


@sealed
def test_what_a_node_raises_is_reported_as_what_it_is():
    from alphago.workers.cluster import check_version, explaining_failure, join, ray

    with two_nodes() as (cluster, _):
        join(cluster.address)
        for work, words in [
            (lambda: 1 / 0, "ZeroDivisionError: division by zero$"),
            (lambda: check_version("0"), "each node needs 0$"),
        ]:
            with pytest.raises(AlphaGoError, match=words), explaining_failure():
                ray.get(ray.remote(work).remote())


@sealed
def test_an_address_of_no_cluster_is_one_message_and_starts_none():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{deaf.getsockname()[1]}"
        for address, message in [("local", "HOST:PORT"), ("", "HOST:PORT"), (closed, "no Ray")]:
            with pytest.raises(AlphaGoError, match=message), open_pool(ray=address):
                pass
