"""The one queue in front of a GPU. It joins what any number of threads ask into full batches."""

from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cache
from threading import Condition, Event, Thread, get_ident

import numpy as np
from numpy.typing import NDArray

from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.planes import Planes

BATCHES_UNDER_WAY = 2
"""One is copied in or out while the other is computed."""
_LEAVES_OF_ONE_SEARCH = 64


@dataclass(eq=False)
class _Question:
    planes: Planes
    komi: NDArray[np.float32]
    asker: int = field(default_factory=get_ident)
    taken: int = 0
    answered: int = 0
    parts: dict[int, Evaluation] = field(default_factory=dict)
    """By their first rows. A question may be cut where a batch is full."""
    error: Exception | None = None
    done: Event = field(default_factory=Event)


class LeafQueue:
    """A batch that is not full waits for more, but only while enough feeders are at work on it."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._waiting: dict[Evaluator, deque[_Question]] = {}
        self._feeders: set[int] = set()
        self._asking: set[int] = set()
        self.batches = self.leaves = self._under_way = 0
        for _ in range(BATCHES_UNDER_WAY):
            Thread(target=self._serve, name="leaf queue", daemon=True).start()

    @contextmanager
    def feeding(self) -> Iterator[None]:
        """Promise that this thread keeps on asking, for the length of the block."""
        with self._changed:
            self._feeders.add(get_ident())
        try:
            yield
        finally:
            with self._changed:
                self._feeders.discard(get_ident())
                self._changed.notify_all()

    def ask(self, network: Evaluator, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        question = _Question(planes, komi)
        with self._changed:
            self._waiting.setdefault(network, deque()).append(question)
            self._asking.add(question.asker)
            self._changed.notify()
        question.done.wait()
        if question.error:
            raise question.error
        return Evaluation.join([part for _, part in sorted(question.parts.items())])

    def _serve(self) -> None:
        while True:
            self._answer(*self._take())

    def _due(self) -> Evaluator | None:
        """The network to serve now. A worker has four feeders for each core."""
        rows = {n: sum(len(q.komi) - q.taken for q in each) for n, each in self._waiting.items()}
        if full := [network for network in rows if rows[network] >= network.batch]:
            return full[0]
        if self._feeders and self._under_way:  # Its askers will be back to fill the next.
            return None
        cores_idle = 4 * len(self._feeders - self._asking) < max(len(self._feeders), 1)
        return max(rows, key=rows.__getitem__) if rows and cores_idle else None

    def _take(self) -> tuple[Evaluator, list[tuple[_Question, slice]]]:
        with self._changed:
            while not (network := self._due()):
                self._changed.wait()
            questions, room, taken = self._waiting.pop(network), network.batch, []
            while questions and room:
                question = questions[0]
                rows = slice(question.taken, min(question.taken + room, len(question.komi)))
                taken.append((question, rows))
                question.taken, room = rows.stop, room - (rows.stop - rows.start)
                if question.taken == len(question.komi):
                    questions.popleft()
            if questions:
                self._waiting[network] = questions  # Behind the other networks.
            self.batches, self.leaves = self.batches + 1, self.leaves + network.batch - room
            self._under_way += 1
            self._changed.notify()
        return network, taken

    def _answer(self, network: Evaluator, taken: list[tuple[_Question, slice]]) -> None:
        try:
            planes = np.concatenate([question.planes[rows] for question, rows in taken])
            answer = network(planes, np.concatenate([q.komi[rows] for q, rows in taken]))
            first = 0
            for question, rows in taken:
                stop = first + rows.stop - rows.start
                question.parts[rows.start], first = answer.rows(slice(first, stop)), stop
        except Exception as error:
            for question, _ in taken:
                question.error = error
        with self._changed:
            for question, rows in taken:
                question.answered += rows.stop - rows.start
                if question.answered == len(question.komi):
                    self._asking.discard(question.asker)
                    question.done.set()
            self._under_way -= 1


@cache
def queue_of(device: str) -> LeafQueue:
    return LeafQueue()


class Queued(Evaluator):
    """A network on a GPU as its callers see it: they may ask for any number of positions."""

    is_on_gpu = True

    def __init__(self, network: Evaluator, queue: LeafQueue) -> None:
        self._network, self._queue, self.path = network, queue, network.path
        self.batch = min(_LEAVES_OF_ONE_SEARCH, network.batch)

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        return self._queue.ask(self._network, planes, komi)

    def feeding(self) -> AbstractContextManager[None]:
        return self._queue.feeding()
