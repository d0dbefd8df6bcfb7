"""The paper's distributed search: one master keeps the tree, and Ray actors evaluate its leaves.

Leaves whose actor dies or falls silent go back to the tree. With no actor left, the master
evaluates them itself.
"""

import pickle
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphago import __version__
from alphago.console import say
from alphago.core import Batch, Position, Tree, play_out
from alphago.datasets.actions import unpack
from alphago.go.game import Game, position_of
from alphago.networks.planes import Planes
from alphago.search.searcher import Searcher
from alphago.workers.cluster import check_version, explaining_failure, join, node_cores, ray
from alphago.workers.pool import ATTEMPTS

LEAVES = 32
"""In each batch. A call to an actor costs the master about as much as gathering them."""
BATCHES_EACH = 2
"""So that an actor has the next batch at hand when it finishes one."""
SECONDS_TO_ANSWER = 5
SECONDS_TO_START = 30
_SECONDS_BETWEEN_CHECKS = 0.02

Floats = NDArray[np.float32]
Answer = tuple[Floats, Floats, Floats, Floats, Floats]


class LeafEvaluator:
    """What an actor is: it has the networks and the rollout policy, and no tree."""

    def load(self, version: str, searcher: bytes) -> None:
        check_version(version)
        self._searcher: Searcher = pickle.loads(searcher)
        self._evaluator, (_, self._rollout) = self._searcher.evaluator, self._searcher.policies

    def evaluate(
        self, root: bytes, planes: Planes, komi: Floats, lines: list[NDArray[np.int16]], seed: int
    ) -> Answer:
        """The arguments of `Batch.answer`."""
        logits = np.empty((0, self._searcher.size**2 + 1), np.float32)
        values = leads = played_out = np.empty(0, np.float32)
        if self._evaluator and len(planes):
            answer = self._evaluator(planes, komi)
            logits, values, leads = answer.logits, answer.values, answer.leads
        if self._rollout and lines:
            start = position_of(pickle.loads(root))
            played_out = play_out(self._rollout, [_after(start, line) for line in lines], 1, seed)[
                :, 0
            ]
        return logits, values, leads, np.sign(played_out), played_out


def _after(start: Position, line: NDArray[np.int16]) -> Position:
    leaf = start.copy()
    leaf.replay(np.stack(unpack(line), 1))
    return leaf


@dataclass(eq=False)
class _Actor:
    """The master's view of an actor. It gets leaves only while no earlier call is `overdue`."""

    node: str
    handle: Any
    overdue: Any
    """At first, the call that loads it."""
    batches: dict[Any, tuple[Batch, float]] = field(default_factory=dict)
    """Its leaves, and when they were sent, by the call that is to answer them."""

    def give_back(self) -> None:
        while self.batches:
            self.batches.popitem()[1][0].abandon()


class Master:
    """Keeps an actor on each core of the cluster, or on `limit` of them, as nodes come and go."""

    def __init__(self, address: str, searcher: Searcher, limit: int, leaves: int) -> None:
        join(address)
        searcher = replace(searcher, options=searcher.options.model_copy(update={"cache": 0}))
        self._searcher, self._limit, self._leaves = pickle.dumps(searcher), limit, leaves or LEAVES
        self._parcel = ray.put(self._searcher)
        self._actors: list[_Actor] = []
        self._deaths: Counter[str] = Counter()
        self._random = np.random.default_rng()
        self._own = LeafEvaluator()
        self._own.load(__version__, self._searcher)
        self.remote_leaves = 0
        """How many leaves the actors have answered."""
        self._recruit()
        if loading := [actor.overdue for actor in self._actors]:
            ray.wait(loading, num_returns=len(loading), timeout=SECONDS_TO_START)
        else:
            say("The cluster has no cores yet, so the search runs here until a node joins.")

    def search(self, game: Game, tree: Tree, visits: int, keep_going: Callable[[], bool]) -> None:
        """Make `visits` more descents from the root, `game`, or fewer if not `keep_going`."""
        root, before = pickle.dumps(game), tree.report().visits
        self._recruit()
        tree.plan(visits)
        try:
            while tree.remaining > 0 or any(actor.batches for actor in self._actors):
                ready = [actor for actor in self._actors if actor.overdue is None]
                if ready:
                    self._deal(tree, root, ready)
                else:
                    batch = self._gather(tree)
                    batch.answer(*self._own.evaluate(*self._question(root, batch)))
                self._collect()
                if not keep_going() and (before or tree.report().visits):
                    break
        finally:
            for actor in self._actors:
                actor.give_back()

    def close(self) -> None:
        while self._actors and ray.is_initialized():
            ray.kill(self._actors.pop().handle)

    def _recruit(self) -> None:
        """Actors reserve no core, so that both players of a game can have the whole cluster."""
        vacancies = Counter({n: c for n, c in node_cores().items() if self._deaths[n] < ATTEMPTS})
        vacancies.subtract(actor.node for actor in self._actors)
        for node in vacancies.elements():
            if len(self._actors) == self._limit > 0:
                return
            there = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy(node, soft=False)
            handle = _REMOTE.options(num_cpus=0, scheduling_strategy=there).remote()
            self._actors.append(_Actor(node, handle, handle.load.remote(__version__, self._parcel)))

    def _gather(self, tree: Tree) -> Batch:
        batch = Batch(remote_rollouts=True)
        batch.gather([tree], self._leaves, 4 * self._leaves)
        return batch

    def _question(self, root: bytes, batch: Batch) -> tuple[Any, ...]:
        return root, batch.planes(), batch.komi(), batch.lines(), int(self._random.integers(2**63))

    def _deal(self, tree: Tree, root: bytes, ready: list[_Actor]) -> None:
        """Send leaves to the least busy actors, for as long as the tree has any to give."""
        for depth in range(BATCHES_EACH):
            for actor in (actor for actor in ready if len(actor.batches) == depth):
                if not len(batch := self._gather(tree)):
                    return
                call = actor.handle.evaluate.remote(*self._question(root, batch))
                actor.batches[call] = batch, time.monotonic()

    def _collect(self) -> None:
        """Take one answer, if any comes soon, and give up waiting for those that are late."""
        calls = {call: actor for actor in self._actors for call in actor.batches}
        patience = _SECONDS_BETWEEN_CHECKS if calls else 0
        calls = {a.overdue: a for a in self._actors if a.overdue is not None} | calls
        for call in ray.wait(list(calls), timeout=patience)[0] if calls else ():
            self._receive(calls[call], call)
        now = time.monotonic()
        for actor in self._actors:
            if any(now - sent > SECONDS_TO_ANSWER for _, sent in actor.batches.values()):
                actor.overdue = list(actor.batches)[-1]
                actor.give_back()

    def _receive(self, actor: _Actor, call: Any) -> None:
        try:
            with explaining_failure():
                answer = ray.get(call)
        except ray.exceptions.RayError:
            say("An actor of the search was lost. The others take its leaves.")
            actor.give_back()
            ray.kill(actor.handle)
            self._actors.remove(actor)
            self._deaths[actor.node] += 1
            return
        if call in actor.batches:
            batch, _ = actor.batches.pop(call)
            self.remote_leaves += len(batch)
            self._deaths[actor.node] = 0
            batch.answer(*answer)
        else:
            actor.overdue = None


_REMOTE: Any = ray.remote(LeafEvaluator)
