"""What `search` and `uct` share: a tree that follows the game, and a budget for each move."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Event

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from alphago.core import Tree
from alphago.go.clock import Clock
from alphago.go.game import Game, position_of
from alphago.go.scoring import ownership
from alphago.go.vertex import PASS, to_vertex
from alphago.players.end_of_game import AS_SAFE, EndOfGame
from alphago.players.levels import LEVELS, Level
from alphago.players.player import Choice
from alphago.players.thinker import Report, Thinker
from alphago.search.analysis import Analysis, Avoid, Candidate
from alphago.search.mcts import UNLIMITED, analysis_of, moves_since, run_search
from alphago.search.move_search import MoveSearch
from alphago.search.searcher import TreeMemory
from alphago.search.timing import Allowance, Timer, allowance

DEFAULT_SECONDS = 5
VISITS_TO_RESIGN = 16
"""Fewer may all be lost by chance."""
WEIGHED_SHARE = 0.5
"""Of the best move's visits, which a move needs to be set beside it."""
BEFORE_TIDYING = 2 / 3
"""The share of a move's budget after which, when far ahead, it leaves wasteful moves alone."""


class TreeOptions(TreeMemory):
    visits: int | None = Field(None, ge=1, le=UNLIMITED)
    seconds: float | None = Field(None, gt=0)
    threads: int = Field(1, ge=1, le=256)
    seed: int = Field(0, ge=0, lt=2**63)


class TreePlayer(Thinker):
    """Keeps the subtree of the moves that were played, for as long as the game goes forwards."""

    level: int | None = None

    def __init__(self, options: TreeOptions) -> None:
        self.options = options
        self._closed = Event()
        self._avoided: Sequence[Avoid] = ()
        self.reset(0)

    @abstractmethod
    def new_tree(self, game: Game, seed: int) -> Tree:
        """A new tree at the game's position."""

    @abstractmethod
    def resign_below(self, size: int) -> float:
        """The Q below which it resigns."""

    def descend(self, game: Game, tree: Tree, visits: int, keep_going: Callable[[], bool]) -> None:
        """Make so many visits, or fewer if `keep_going` says so."""
        run_search(tree, None, visits, threads=self.options.threads, keep_going=keep_going)

    def rollout_rate(self, game: Game) -> float | None:
        """The mover's win rate in rollouts that are played for an analysis, outside the tree."""
        return None

    @property
    def budget(self) -> tuple[int | None, float | None]:
        return LEVELS[
            self.level
        ].visits if self.level else self.options.visits, self.options.seconds

    def close(self) -> None:
        self._closed.set()
        self._closed = Event()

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
        search = self._begin(game, visits, seconds, stop, report, interval)
        search.rollout_rate = self.rollout_rate(game)
        search.tree.bar(EndOfGame(game, search.timer.usual).barred)
        search.run()
        return search.finish()

    def analyze(self, game: Game) -> Analysis:
        visits, seconds = self.budget
        return self.think(
            game, visits=visits, seconds=None if visits else seconds or DEFAULT_SECONDS
        )

    def choose(
        self,
        game: Game,
        clock: Clock | None = None,
        *,
        visits: int | None = None,
        level: int | None = None,
        stop: Event | None = None,
        report: Report | None = None,
        interval: float = 0.2,
    ) -> Choice:
        held = LEVELS.get(level or self.level or 0)
        visits = visits or (held.visits if held else self.options.visits)
        seconds = None if visits else self._time(game, clock)
        search = self._begin(game, visits, seconds, stop, report, interval)
        tree, ending = search.tree, EndOfGame(game, search.timer.usual)
        tree.bar(ending.barred)
        if ending.wins_by_passing and not visits:
            search.finish()
            return Choice("pass", 1.0)

        if held and held.sight < 1:
            return self._half_looking(game, search, ending, held)

        wasteful = ending.wasteful(search.run(BEFORE_TIDYING))
        untidy = _best(tree, game.size)
        tree.bar(ending.barred + wasteful)
        search.run()
        move, rate = _best(tree, game.size)
        if wasteful and rate < untidy[1] - AS_SAFE:
            move, rate = untidy
        tree.bar(ending.barred)
        search.finish()
        may_resign = (not held or held.resigns) and search.tree.report().visits >= VISITS_TO_RESIGN
        resign_below = self.resign_below(game.size) if may_resign else -1
        if held and ending.may_pass:
            move = "pass"
        return Choice(ending.final_say(move, rate, resign_below), rate)

    def weigh(
        self, game: Game, point: int, visits: int | None = None
    ) -> tuple[Analysis, Candidate | None]:
        analysis, weighed = super().weigh(game, point, visits)
        best = analysis.candidates[0].visits if analysis.candidates else 0
        if (wanted := round(WEIGHED_SHARE * best) - (weighed.visits if weighed else 0)) <= 0:
            return analysis, weighed
        tree = self._tree_at(game)
        tree.bar([other for other in range(PASS, game.size**2) if other != point])
        self.descend(game, tree, wanted, lambda: True)
        found = analysis_of(tree, game.size).candidates
        tree.bar([])
        return analysis, next((c for c in found if c.move == to_vertex(point, game.size)), None)

    @contextmanager
    def avoiding(self, avoided: Sequence[Avoid]) -> Iterator[None]:
        self._avoided, self._rooted = avoided, None if avoided else self._rooted
        try:
            yield
        finally:
            self._avoided, self._rooted = (), None if avoided else self._rooted

    def below(self, game: Game, path: Sequence[int]) -> Analysis:
        return analysis_of(self._tree_at(game), game.size, path)

    def _half_looking(
        self, game: Game, search: MoveSearch, ending: EndOfGame, level: Level
    ) -> Choice:
        """It sees every move once the opponent has passed, so that the game comes to an end."""
        tree, barred = search.tree, ending.barred + ending.pointless
        priors = tree.priors()[:-1].copy()
        priors[[point for point in barred if point != PASS]] = 0
        overlooked = [] if position_of(game).passes else level.overlooked(priors, self._random)
        tree.bar(barred + overlooked)
        search.run()
        move, rate = _best(tree, game.size)
        search.finish()
        self._rooted = None  # Or an earlier search would decide.
        return Choice("pass" if ending.may_pass else move, rate)

    def ownership(self, game: Game) -> NDArray[np.float32]:
        return ownership(game)

    def _time(self, game: Game, clock: Clock | None) -> Allowance | float:
        """Given `seconds` are cut short only where the clock could not bear them."""
        given = self.options.seconds
        if clock is None:
            return given or DEFAULT_SECONDS
        allowed = allowance(clock, game)
        return min(given, allowed.longest) if given else allowed

    def _begin(
        self,
        game: Game,
        visits: int | None,
        seconds: Allowance | float | None,
        stop: Event | None,
        report: Report | None,
        interval: float,
    ) -> MoveSearch:
        self.prepare(game.size)
        timer = Timer(seconds)
        tree, most_bytes = self._tree_at(game), self.options.memory * 2**20
        descend, stops = partial(self.descend, game), [self._closed, *filter(None, [stop])]
        return MoveSearch(tree, descend, visits, timer, most_bytes, stops, report, interval)

    def _tree_at(self, game: Game) -> Tree:
        if self._rooted and (moves := moves_since(self._rooted[0], game)) is not None:
            tree = self._rooted[1]
            for move in moves:
                tree.advance(move.point)
        else:
            tree = self.new_tree(game, int(self._random.integers(2**63)))
            for colour, points, depth in self._avoided:
                tree.avoid(colour, sorted(points), depth)
        self._rooted = game.copy(), tree
        return tree


def _best(tree: Tree, size: int) -> tuple[str, float]:
    """The move to play, and its win rate."""
    root = tree.report()
    q = root.moves[0].q if root.moves else root.q
    return to_vertex(tree.best_move(), size), min(max((q + 1) / 2, 0.0), 1.0)
