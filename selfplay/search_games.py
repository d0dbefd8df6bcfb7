"""One game of a network's search against itself, with what there is to learn from it."""

import numpy as np
from numpy.typing import NDArray

from alphago.datasets.actions import pack
from alphago.datasets.table import GameTable, Split
from alphago.go.game import Game, position_of, to_rows
from alphago.go.vertex import PASS
from alphago.run.zero_config import ZeroConfig
from alphago.search.in_step import Searching
from alphago.search.searcher import Searcher

DECIDED_AFTER = 4
"""A game is decided when this many searches in a row agree on its loser."""


class SearchGame:
    """A game from an empty board, in which `random` is the source of every choice."""

    def __init__(
        self, game: Game, searcher: Searcher, settings: ZeroConfig, random: np.random.Generator
    ) -> None:
        self._game, self._settings, self._random = game, settings, random
        self._tree, self._evaluator = (
            searcher.new_tree(game, int(random.integers(2**63))),
            searcher.evaluator,
        )
        self._targets: dict[int, NDArray[np.float32]] = {}
        self._root_values: list[float] = []
        """Black's Q at each ply that was searched."""

    def play(self, number: int) -> Searching[GameTable]:
        """Play to the end, and return a table of this one game."""
        plays_on = self._random.random() < self._settings.play_on
        loser = 0
        while not self._game.is_over and (plays_on or not loser):
            yield from self._search_and_move()
            loser = loser or self._loser()
        yield from self._finish_by_policy()
        return self._table(number, would_resign=loser if plays_on else 0)

    def _search_and_move(self) -> Searching[None]:
        game, tree, settings = self._game, self._tree, self._settings
        is_full = self._random.random() < settings.full_share
        if not is_full:
            tree.plan(settings.brief_visits)
        elif settings.root == "gumbel":
            tree.plan(settings.visits, 0, settings.gumbel_moves, settings.gumbel_scale)
        else:
            tree.plan(settings.visits, settings.noise)
        yield tree, self._evaluator

        ply, target, report = len(game.moves), tree.policy_target(), tree.report()
        # Gumbel's own choice keeps its noise, which plays weakly unless Q far outweighs the prior.
        best = max(report.moves, key=lambda tried: target[tried.move], default=None)
        move, q = (best.move, best.q) if best else (tree.best_move(), report.q)
        self._root_values.append(q * game.to_play)
        if is_full:
            self._targets[ply] = target
        if ply < settings.opening * game.size**2:
            move = self._drawn(target if is_full else tree.priors())
        self._move(move)

    def _drawn(self, policy: NDArray[np.float32]) -> int:
        """A stone drawn from a policy, or a pass if it has none."""
        stones = policy[:-1].astype(float)
        total = stones.sum()
        return int(self._random.choice(len(stones), p=stones / total)) if total else PASS

    def _loser(self) -> int:
        """The colour that would resign now, or 0."""
        recent, limit = self._root_values[-DECIDED_AFTER:], self._settings.resign
        if len(recent) < DECIDED_AFTER:
            return 0
        return (max(recent) < limit) - (min(recent) > -limit)

    def _finish_by_policy(self) -> Searching[None]:
        """Play out a decided game at one evaluation a move, until every point has its owner."""
        while not self._game.is_over:
            self._tree.plan(1)
            yield self._tree, self._evaluator
            stones = self._tree.priors()[:-1]
            best = int(stones.argmax())
            self._move(best if stones[best] else PASS)

    def _move(self, point: int) -> None:
        self._game.play(point)
        self._tree.advance(point)

    def _table(self, number: int, would_resign: int) -> GameTable:
        game, plies = self._game, list(self._targets)
        result = float(np.sign(game.score()))
        values = td_returns(self._root_values, result, self._settings.td_lambda)
        points = game.size**2
        return GameTable(
            size=game.size,
            actions=pack(*to_rows(game.moves).T),
            lengths=np.array([len(game.moves)], np.int32),
            setup=np.zeros(1, np.int32),
            komi=np.array([game.komi], np.float32),
            result=np.array([result], np.float32),
            key=np.array([number], np.uint64),
            split=np.array([Split.TRAIN], np.uint8),
            owners=position_of(game).owners().reshape(1, points),
            kept=np.array([len(plies)], np.int32),
            plies=np.array(plies, np.int32),
            targets=np.array(list(self._targets.values()), np.float16).reshape(-1, points + 1),
            values=np.array([values[ply] * game.moves[ply].colour for ply in plies], np.float16),
            would_resign=np.array([would_resign], np.int8),
        )


def td_returns(root_values: list[float], result: float, td_lambda: float) -> list[float]:
    """TD(λ): each ply's own Q, with weight 1 − λ, and the next ply's return, with weight λ."""
    backwards = [result]
    for q in reversed(root_values):
        backwards.append((1 - td_lambda) * q + td_lambda * backwards[-1])
    return backwards[:0:-1]
