"""A stand-in for the search that needs no networks, and remembers what it was asked."""

from itertools import count
from threading import Event

import numpy as np

from alphago import Analysis, Choice
from alphago.go import scoring
from alphago.go.game import position_of
from alphago.go.vertex import to_vertex
from alphago.players.thinker import Thinker
from alphago.search.analysis import Candidate


class Daydreamer(Thinker):
    """Likes the moves nearest the centre, passes after a pass, and makes ten visits a report."""

    name = "daydreamer"

    def __init__(self):
        self.clocks = []
        self.games = []
        self.budgets = []
        self.last_visits = 0
        self.searching = Event()

    def think(self, game, *, visits=None, seconds=None, stop=None, report=None, interval=0.2):
        self.searching.set()
        for done in count(10, 10):
            analysis = self._analysis(game, done)
            if report:
                report(analysis)
            if (visits and done >= min(visits, 1000)) or (stop or Event()).wait(interval / 10):
                break
        self.last_visits = done
        self.searching.clear()
        return analysis

    def choose(self, game, clock=None, *, visits=None, level=None, **watchers):
        self.clocks.append(clock)
        self.games.append(game)
        self.budgets.append(level)
        best = self.think(game, visits=20, **watchers).candidates[0]
        return Choice("pass" if position_of(game).passes else best.move, best.win_rate)

    def ownership(self, game):
        return scoring.count(game, playouts=8).ownership

    def _analysis(self, game, visits):
        def distance(point):
            return sum((line - game.size // 2) ** 2 for line in divmod(point, game.size))

        points = sorted(position_of(game).sensible_moves().tolist(), key=distance)[:3]
        moves = [to_vertex(point, game.size) for point in points] or ["pass"]
        priors = np.zeros((game.size, game.size), np.float32)
        priors.flat[points] = 0.25
        candidates = tuple(
            Candidate(
                move, visits // 2 ** (i + 1), 0.25, 0.6 - 0.1 * i, 0.4, tuple(moves[i:]), 2 - 4 * i
            )
            for i, move in enumerate(moves)
        )
        return Analysis(visits, 0.6, 0.7, 0.5, candidates, priors, 2)
