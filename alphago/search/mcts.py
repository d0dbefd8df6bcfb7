"""The loop of APV-MCTS: gather leaves from the tree, evaluate them, and hand the answers back.

Every thread runs the same loop on the same tree, and spends nearly all of its time without the
GIL. While one waits for the network, the others descend past its leaves by tree-policy priors.
On a GPU each thread has two batches, and gathers one while the device has the other.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, partial

import numpy as np

from alphago.core import Batch, Tree
from alphago.go.game import Game, Move, position_of
from alphago.go.vertex import to_vertex
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.search.analysis import Analysis, Candidate

UNLIMITED = 2**30
LONGEST_LINE = 20
_POINTS_BETWEEN_CHECKS = 2_600
"""Without a network to wait for, a thread looks at the clock after rollouts over so many points."""


def run_search(
    tree: Tree,
    evaluator: Evaluator | None,
    visits: int = UNLIMITED,
    *,
    threads: int = 1,
    batch: int = 0,
    keep_going: Callable[[], bool] = lambda: True,
) -> None:
    """Make `visits` more descents, or fewer if `keep_going`, which only this thread calls, says so.

    `batch` is how many leaves a thread evaluates at once, by default what suits the evaluator.
    """
    tree.plan(visits)
    leaves = batch or (evaluator.batch if evaluator else 1)
    at_once = max(4 * leaves, _POINTS_BETWEEN_CHECKS // tree.position().size ** 2)
    stopped = threading.Event()

    def simulate(is_wanted: Callable[[], bool]) -> None:
        batches, trees = (
            [Batch() for _ in range(2 if evaluator and evaluator.is_on_gpu else 1)],
            [tree],
        )
        asked: deque[tuple[Batch, Callable[[], Evaluation]]] = deque()

        def hear() -> None:
            answered, result = asked.popleft()
            answer = result()
            answered.answer(answer.logits, answer.values, answer.leads)

        try:
            while tree.remaining > 0 and not stopped.is_set():
                gathered = next(each for each in batches if not len(each))
                made = gathered.gather(trees, leaves, at_once)
                if evaluator and len(gathered):
                    ask = partial(evaluator, gathered.planes(), gathered.komi())
                    asked.append((gathered, _threads().submit(ask).result if batches[1:] else ask))
                if len(asked) == len(batches) or (asked and not made):
                    hear()
                elif not made:
                    time.sleep(0)  # Every path ends at a leaf that another thread is evaluating.
                if not is_wanted():
                    break
            while asked:
                hear()
        finally:
            stopped.set()
            for each in batches:
                each.abandon()

    others = [_threads().submit(simulate, lambda: True) for _ in range(threads - 1)]
    try:
        simulate(keep_going)
    finally:
        wait(others)
    for other in others:
        other.result()


@cache
def _threads() -> ThreadPoolExecutor:
    """They are made when none is free, and then kept for later searches."""
    return ThreadPoolExecutor(max_workers=4096, thread_name_prefix="search")


def moves_since(earlier: Game, game: Game) -> list[Move] | None:
    """The moves that lead a tree from one to the other, or None if it has to start afresh."""
    same_start = all(
        getattr(earlier, name) == getattr(game, name)
        for name in ("size", "komi", "rules", "handicap", "setup")
    )
    same_start &= position_of(earlier).komi == position_of(game).komi
    if not same_start or game.moves[: len(earlier.moves)] != earlier.moves:
        return None
    moves = game.moves[len(earlier.moves) :]
    turns = [move.colour for move in moves] + [game.to_play]
    alternate = all(colour == earlier.to_play * (-1) ** i for i, colour in enumerate(turns))
    return moves if alternate else None


def analysis_of(tree: Tree, size: int, path: Sequence[int] = ()) -> Analysis:
    """What the tree thinks now, at its root or down a `path`. It may be searching meanwhile."""
    root = tree.report(LONGEST_LINE, path)
    candidates = tuple(
        Candidate(
            move=to_vertex(child.move, size),
            visits=child.visits,
            prior=child.prior,
            win_rate=_rate(child.q),
            lcb=_rate(child.q - 2 * child.error),
            line=tuple(to_vertex(point, size) for point in child.line),
            score_lead=child.lead,
            value_rate=None if child.value is None else _rate(child.value),
            rollout_rate=None if child.rollout is None else _rate(child.rollout),
        )
        for child in root.moves
    )
    return Analysis(
        visits=root.visits,
        win_rate=_rate(root.q),
        value_rate=None if root.value is None else _rate(root.value),
        rollout_rate=None if root.rollout is None else _rate(root.rollout),
        candidates=candidates,
        priors=np.reshape(tree.priors()[:-1], (size, size)),
        score_lead=root.lead,
    )


def _rate(q: float) -> float:
    return min(max((q + 1) / 2, 0.0), 1.0)
