from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.leaf_queue import LeafQueue, Queued

QUEUE = LeafQueue()


class Echo(Evaluator):
    """Its value is the komi, times its own factor."""

    def __init__(self, factor, batch):
        self.factor, self.batch, self.sizes = factor, batch, []

    def __call__(self, planes, komi):
        if np.isnan(komi).any():
            raise RuntimeError("no number")
        self.sizes.append(len(komi))
        return Evaluation(planes[:, 0].astype(np.float32), self.factor * komi, komi[:, None], komi)


def ask(network, first, count):
    komi = np.arange(first, first + count, dtype=np.float32)
    answer = Queued(network, QUEUE)(komi.astype(np.uint64).reshape(-1, 1, 1), komi)
    assert answer.values.tolist() == (network.factor * komi).tolist()
    assert answer.logits.ravel().tolist() == komi.tolist()


@given(st.lists(st.lists(st.tuples(st.booleans(), st.integers(1, 40))), min_size=1, max_size=6))
def test_everyone_gets_their_own_rows_from_their_own_network(plans):
    networks = Echo(1, 16), Echo(-2, 5)

    def feed(number):
        with QUEUE.feeding():
            for which, count in plans[number]:
                ask(networks[which], 100 * number, count)

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(feed, range(len(plans))))
    assert all(size <= network.batch for network in networks for size in network.sizes)
    assert sum(networks[0].sizes + networks[1].sizes) == sum(n for plan in plans for _, n in plan)


def test_a_batch_waits_for_the_feeders_that_are_at_work():
    network, ready = Echo(1, 100), Barrier(4)

    def feed(number):
        with QUEUE.feeding():
            ready.wait()
            for _ in range(10):
                ask(network, number, 25)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(feed, range(4)))
    assert network.sizes == [100] * 10


def test_an_error_reaches_the_caller_and_the_queue_goes_on():
    with pytest.raises(RuntimeError, match="no number"):
        Queued(Echo(1, 2), QUEUE)(np.zeros((5, 1, 1), np.uint64), np.full(5, np.nan, np.float32))
    ask(Echo(1, 2), 0, 5)
