"""The speed of search, self-play and encoding."""

import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from alphago.core import encode, longest_game
from alphago.datasets.positions import Positions
from alphago.datasets.table import GameTable
from alphago.go.game import Game, position_of
from alphago.networks.backends import open_evaluator
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.network import build_network
from alphago.networks.planes import Planes
from alphago.networks.sources import find_source
from alphago.networks.weights import Description, Weights, read_weights
from alphago.players.search import Options, SearchPlayer
from alphago.run.config import DeviceOptions
from alphago.search.games_in_step import play_in_step, policy_games, table_of
from alphago.search.mcts import run_search
from alphago.search.searcher import SearchOptions, new_tree
from alphago.study.bench.peers import KataGo, Pachi
from alphago.study.bench.table import Measurement, Rounds

KOMI = 7.5
CPU = DeviceOptions(device="cpu")
STAGES_OF_A_GAME = (0.03, 0.15, 0.35)
"""The rounds take turns over positions with these shares of the board played."""


class Counting(Evaluator):
    """Counts the positions that an evaluator is given, and keeps its last few batches."""

    def __init__(self, inner: Evaluator) -> None:
        self._inner, self.batch, self.positions = inner, inner.batch, 0
        self.batches: list[tuple[Planes, NDArray[np.float32]]] = []

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        self.positions += len(planes)
        self.batches.append((planes, komi))
        return self._inner(planes, komi)


class Workload:
    """The networks that are measured on one board size, and games by their policy."""

    def __init__(self, source: str | None, size: int) -> None:
        self.source, self.size = source, size
        self.weights: Weights = read_weights(find_source(source, size).path("policy"))
        self.policy = open_evaluator(self.weights, size, CPU)
        self.games = self.play(self.policy, 0)

    def play(self, policy: Evaluator, seed: int) -> GameTable:
        count = 64 if self.size < 13 else 16
        randoms = [np.random.default_rng([seed, game]) for game in range(count)]
        turns = np.zeros((count, longest_game(self.size)), np.int8)
        play_in_step(games := policy_games(self.size, KOMI, turns, randoms), [policy])
        return table_of(games)

    def game(self, round_number: int) -> Game:
        share = STAGES_OF_A_GAME[round_number % len(STAGES_OF_A_GAME)]
        return self.games.game(0, int(share * self.size**2))

    def visits_a_second(self, seconds: float, **keys: object) -> Callable[[int], float]:
        player = SearchPlayer(
            self.source, Options.model_validate(keys | {"device": "cpu", "cache": 0})
        )
        player.prepare(self.size)

        def rate(number: int) -> float:
            player.reset(number)
            return per_second(lambda: player.think(self.game(number), seconds=seconds).visits)

        return rate


def per_second(work: Callable[[], float]) -> float:
    """The amount that `work` says it did, over the time that it took."""
    started = time.perf_counter()
    return work() / (time.perf_counter() - started)


def rollout_visits(workload: Workload, rounds: Rounds, pachi: Pachi | None) -> Measurement:
    ours = workload.visits_a_second(rounds.seconds, mix=1, priors="tree")
    theirs = (lambda number: pachi.rate(workload.game(number), rounds.seconds)) if pachi else None
    return rounds.compare(
        "Search by rollouts alone", workload.size, "visits/s", ours, "Pachi", theirs
    )


def network_evaluations(workload: Workload, rounds: Rounds, katago: KataGo | None) -> Measurement:
    """The network is untrained, which makes no difference to its speed."""
    weights = build_network(Description("residual", workload.size, blocks=6, channels=96)).weights()
    evaluator = open_evaluator(weights, workload.size, CPU)

    def evaluations(number: int) -> int:
        counting, deadline = Counting(evaluator), time.perf_counter() + rounds.seconds
        tree = new_tree(position_of(workload.game(number)), SearchOptions(mix=0))
        run_search(tree, counting, keep_going=lambda: time.perf_counter() < deadline)
        return counting.positions

    def ours(number: int) -> float:
        return per_second(lambda: evaluations(number))

    theirs = (lambda number: katago.rate(workload.game(number), rounds.seconds)) if katago else None
    return rounds.compare(
        "Search by a 6×96 network", workload.size, "evaluations/s", ours, "KataGo", theirs
    )


def two_threads(workload: Workload, rounds: Rounds) -> Measurement:
    two, one = (workload.visits_a_second(rounds.seconds, threads=threads) for threads in (2, 1))
    return rounds.compare("Search on two threads", workload.size, "visits/s", two, "one", one)


def policy_selfplay(workload: Workload, rounds: Rounds) -> Measurement:
    """The bare back end is given the very batches that the games made."""
    counting = Counting(workload.policy)

    def ours(number: int) -> float:
        counting.batches.clear()
        return per_second(lambda: len(workload.play(counting, number).actions))

    def bare(_: int) -> float:
        return per_second(
            lambda: sum(len(workload.policy(*batch).values) for batch in counting.batches)
        )

    return rounds.compare("Policy self-play", workload.size, "positions/s", ours, "back end", bare)


def encoding(workload: Workload, rounds: Rounds) -> Measurement:
    positions = Positions(workload.games)
    boards = positions.draw(np.arange(len(positions))).positions
    symmetries = np.zeros(len(boards), np.uint8)

    def ours(_: int) -> float:
        return per_second(lambda: len(encode(boards, symmetries)[1]))

    return rounds.compare("Planes, with ladders", workload.size, "positions/s", ours)
