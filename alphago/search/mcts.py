"""The loop of APV-MCTS: gather leaves from the tree, evaluate them, and hand the answers back.

Every thread runs the same loop on the same tree, and spends nearly all of its time without the
GIL. While one waits for the network, the others descend past its leaves by tree-policy priors.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from alphago.core import Batch, Tree
from alphago.go.game import Game, Move
from alphago.go.vertex import to_vertex
from alphago.networks.evaluator import Evaluator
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
        gathered, trees = Batch(), [tree]
        try:
            while tree.remaining > 0 and not stopped.is_set():
                made = gathered.gather(trees, leaves, at_once)
                if evaluator and len(gathered):
                    answer = evaluator(gathered.planes(), gathered.komi())
                    gathered.answer(answer.logits, answer.values)
                elif not made:
                    time.sleep(0)  # Every path ends at a leaf that another thread is evaluating.
                if not is_wanted():
                    break
        finally:
            stopped.set()
            gathered.abandon()

    with ThreadPoolExecutor(max(threads - 1, 1)) as pool:
        others = [pool.submit(simulate, lambda: True) for _ in range(threads - 1)]
        simulate(keep_going)
        for other in others:
            other.result()


def moves_since(earlier: Game, game: Game) -> list[Move] | None:
    """The moves that lead a tree from one to the other, or None if it has to start afresh."""
    same_start = all(
        getattr(earlier, name) == getattr(game, name)
        for name in ("size", "komi", "handicap", "setup")
    )
    if not same_start or game.moves[: len(earlier.moves)] != earlier.moves:
        return None
    moves = game.moves[len(earlier.moves) :]
    turns = [move.colour for move in moves] + [game.to_play]
    alternate = all(colour == earlier.to_play * (-1) ** i for i, colour in enumerate(turns))
    return moves if alternate else None


def analysis_of(tree: Tree, size: int) -> Analysis:
    """What the tree thinks now. It may be searching meanwhile."""
    root = tree.report(LONGEST_LINE)
    candidates = tuple(
        Candidate(
            move=to_vertex(child.move, size),
            visits=child.visits,
            prior=child.prior,
            win_rate=_rate(child.q),
            lcb=_rate(child.q - 2 * child.error),
            line=tuple(to_vertex(point, size) for point in child.line),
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
    )


def _rate(q: float) -> float:
    return min(max((q + 1) / 2, 0.0), 1.0)
