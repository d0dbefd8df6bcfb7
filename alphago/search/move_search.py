"""The search for one move, made in stretches while somebody watches it and may stop it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event

from alphago.core import Tree
from alphago.search.analysis import Analysis
from alphago.search.mcts import UNLIMITED, analysis_of
from alphago.search.timing import Timer

Descend = Callable[[Tree, int, Callable[[], bool]], None]
"""Makes so many visits to a tree, or fewer if the last argument says so."""


@dataclass
class MoveSearch:
    """Ends with the first of `visits`, the timer and `stops`, or with neither at `most_bytes`."""

    tree: Tree
    descend: Descend
    visits: int | None
    timer: Timer
    most_bytes: float
    stops: list[Event]
    report: Callable[[Analysis], None] | None
    interval: float
    rollout_rate: float | None = None
    """What to report of a tree that plays no rollouts of its own."""

    def __post_init__(self) -> None:
        self._reported = time.monotonic()
        self._size = self.tree.position().size
        self._made = 0
        if self.tree.report().visits == 0:  # Moves can be barred only once the root has them.
            self.descend(self.tree, 1, lambda: True)
            self._made = 1

    def run(self, share: float = 1.0) -> Analysis:
        """Go on until this share of the budget is used."""
        visits = round(share * self.visits) - self._made if self.visits else UNLIMITED
        # However short the time, one step is made, so that there is a move to choose.
        if visits > 0 and (not self.tree.report().moves or self._goes_on(share)):
            self.descend(self.tree, visits, lambda: self._goes_on(share))
            self._made += visits
        return self._analysis()

    def finish(self) -> Analysis:
        """Make the last report."""
        analysis = self._analysis()
        if self.report:
            self.report(analysis)
        return analysis

    def _analysis(self) -> Analysis:
        analysis = analysis_of(self.tree, self._size)
        if self.rollout_rate is None:
            return analysis
        return replace(analysis, rollout_rate=self.rollout_rate)

    def _goes_on(self, share: float) -> bool:
        if self.report and (now := time.monotonic()) - self._reported >= self.interval:
            self._reported = now
            self.report(self._analysis())
        if any(stop.is_set() for stop in self.stops):
            return False
        if not self.visits and math.isinf(self.timer.usual):
            return self.tree.bytes < self.most_bytes
        return self.timer.allows(self.tree, share)
