"""What `search` and `uct` share: a tree that follows the game, and a budget for each move."""

import time
from abc import abstractmethod
from threading import Event

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from alphago.core import Tree
from alphago.go.game import Game
from alphago.go.scoring import ownership
from alphago.go.vertex import RESIGN, to_vertex
from alphago.networks.evaluator import Evaluator
from alphago.players.player import Choice
from alphago.players.thinker import Report, Thinker
from alphago.run.settings import Settings
from alphago.search.analysis import Analysis
from alphago.search.clock import Clock
from alphago.search.mcts import UNLIMITED, analysis_of, moves_since, run_search

DEFAULT_SECONDS = 5


class TreeOptions(Settings):
    visits: int | None = Field(None, ge=1, le=UNLIMITED)
    seconds: float | None = Field(None, gt=0)
    threads: int = Field(1, ge=1, le=256)
    seed: int = Field(0, ge=0, lt=2**63)
    memory: float = Field(1024, gt=0, le=2**24)
    """The most megabytes that the tree may take."""


class TreePlayer(Thinker):
    """Keeps the subtree of the moves that were played, for as long as the game goes forwards."""

    batch = 0
    """How many leaves a thread evaluates at once. 0 leaves it to the evaluator."""

    def __init__(self, options: TreeOptions) -> None:
        self.options = options
        self.reset(0)

    @abstractmethod
    def plant(self, game: Game, seed: int) -> Tree:
        """A new tree at the game's position."""

    @abstractmethod
    def resign_below(self, size: int) -> float:
        """The Q below which it resigns."""

    def evaluator(self, size: int) -> Evaluator | None:
        return None

    def reset(self, seed: int) -> None:
        self._random = np.random.default_rng([self.options.seed, seed % 2**64])
        self._rooted: tuple[Game, Tree] | None = None

    def think(
        self,
        game: Game,
        *,
        visits: int | None = None,
        seconds: float | None = None,
        stop: Event | None = None,
        report: Report | None = None,
        interval: float = 0.2,
    ) -> Analysis:
        started = reported = time.monotonic()
        tree = self._tree_at(game)

        def keep_going() -> bool:
            nonlocal reported
            now = time.monotonic()
            if report and now - reported >= interval:
                reported = now
                report(analysis_of(tree, game.size))
            if visits is None and seconds is None and tree.bytes >= self.options.memory * 2**20:
                return False
            return not (stop and stop.is_set()) and (seconds is None or now - started < seconds)

        evaluator, threads = self.evaluator(game.size), self.options.threads
        run_search(
            tree,
            evaluator,
            visits or UNLIMITED,
            threads=threads,
            batch=self.batch,
            keep_going=keep_going,
        )
        analysis = analysis_of(tree, game.size)
        if report:
            report(analysis)
        return analysis

    def analyze(self, game: Game) -> Analysis:
        visits = self.options.visits
        return self.think(game, visits=visits, seconds=None if visits else self._seconds(None))

    def choose(
        self,
        game: Game,
        clock: Clock | None = None,
        *,
        visits: int | None = None,
        stop: Event | None = None,
        report: Report | None = None,
        interval: float = 0.2,
    ) -> Choice:
        visits = visits or self.options.visits
        seconds = None if visits else self._seconds(clock)
        analysis = self.think(
            game, visits=visits, seconds=seconds, stop=stop, report=report, interval=interval
        )
        rate = analysis.candidates[0].win_rate if analysis.candidates else analysis.win_rate
        if 2 * rate - 1 < self.resign_below(game.size):
            return Choice(RESIGN, rate)
        return Choice(to_vertex(self._tree_at(game).best_move(), game.size), rate)

    def ownership(self, game: Game) -> NDArray[np.float32]:
        return ownership(game)

    def _seconds(self, clock: Clock | None) -> float:
        return self.options.seconds or (clock.limit / 30 if clock else DEFAULT_SECONDS)

    def _tree_at(self, game: Game) -> Tree:
        if self._rooted and (moves := moves_since(self._rooted[0], game)) is not None:
            tree = self._rooted[1]
            for move in moves:
                tree.advance(move.point)
        else:
            tree = self.plant(game, int(self._random.integers(2**63)))
        self._rooted = game.copy(), tree
        return tree
