"""A hash of one fixed search. A change that is meant to keep the search as it is must keep this."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from alphago.core import PatternPolicy, Position, RolloutPolicy, pattern_keys
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.planes import Planes
from alphago.search.mcts import run_search
from alphago.search.searcher import SearchOptions, new_tree


def _scrambled(words: NDArray[np.uint64]) -> NDArray[np.float32]:
    """Multiples of 1/128 in [-1, 1) that depend on every bit, and are the same on any machine."""
    top_bytes = (words * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(56)
    return np.asarray(top_bytes / 128 - 1, np.float32)


class FixedEvaluator(Evaluator):
    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        words = planes.reshape(len(planes), -1)
        points = _scrambled(np.add(words, np.arange(words.shape[1], dtype=np.uint64)))
        logits = np.pad(4 * points, ((0, 0), (0, 1)), constant_values=-8)
        return Evaluation(logits, np.divide(_scrambled(words.sum(1)), 2), points, komi)


def signature() -> str:
    """It covers the planes, the patterns, rollouts, selection, batching and subtree reuse."""
    position = Position(9, 7.5)
    for ply in range(30):
        position.play(position.random_move(ply), position.to_play)
    keys = np.unique(pattern_keys([position]))[1:]
    patterns = PatternPolicy(keys, _scrambled(keys))
    options = SearchOptions(
        c_puct=2,
        mix=0.5,
        n_vl=3,
        n_thr=1,
        beta=1,
        fpu=0.25,
        replies=0.5,
        lcb=0,
        score_utility=0,
        ladders=False,
    )
    tree = new_tree(position, options, patterns, RolloutPolicy(patterns), seed=1)
    visits = []
    for _ in range(3):
        run_search(tree, FixedEvaluator(), 500, batch=4)
        visits.append([(move.move, move.visits) for move in tree.report().moves])
        tree.advance(tree.best_move())
    return hashlib.sha256(repr(visits).encode()).hexdigest()[:12]
