"""How well the value network and rollouts foresee a game's result, as the game goes on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from alphago.arena.ratings import Z95
from alphago.console import progress
from alphago.core import longest_game
from alphago.datasets.positions import Indices, Positions, Sample
from alphago.datasets.table import GameTable, Split
from alphago.networks.evaluator import Evaluator
from alphago.networks.patterns import Patterns, uniform_rollout
from alphago.networks.weights import read_weights
from alphago.run.stages import WEIGHTS
from alphago.search.games_in_step import play_in_step, policy_games, table_of
from alphago.study.experiments.finding import Finding, Point, Scale
from alphago.study.experiments.subject import LackingError, Subject

ROLLOUTS = 100
STRETCHES = 9
"""The first size² moves are cut into so many stretches. A game gives one position to each."""
MORE_GAMES = 25
SQUARED_ERROR = Scale("Squared error", ".3f")

Judge = Callable[[Sample], NDArray[np.float32]]
"""Gives the results that it expects for the side to move, from -1 to 1."""


def in_selfplay(subject: Subject) -> Finding:
    judges, count = _judges(subject), MORE_GAMES * subject.games
    supervised, reinforced = subject.weights("policy"), subject.run.folder("reinforce") / WEIGHTS
    policies = [supervised, reinforced if reinforced.exists() else supervised]
    after_the_opening = np.arange(longest_game(subject.size)) >= subject.size // 2
    games = policy_games(
        subject.size,
        subject.run.config.komi,
        np.tile(after_the_opening.astype(np.int8), (count, 1)),
        [np.random.default_rng([subject.run.config.seed, 6, number]) for number in range(count)],
    )
    play_in_step(games, [subject.evaluator(path) for path in policies])
    return _finding("selfplay", "new games of the policy against itself", table_of(games), judges)


def in_expert_games(subject: Subject) -> Finding:
    judges, games = _judges(subject), subject.dataset("data").of(Split.TEST)
    games = games.where(~np.isnan(games.result + games.komi))
    if not len(games):
        raise LackingError("it needs test games whose result and komi are known")
    games = games.where(np.arange(len(games)) < MORE_GAMES * subject.games)
    return _finding("experts", "expert games of the test split", games, judges)


def by_network(evaluator: Evaluator, sample: Sample) -> NDArray[np.float32]:
    return evaluator(*sample.inputs).values


def squared_errors(judge: Judge, positions: Positions, indices: Indices) -> NDArray[np.float32]:
    samples = positions.in_batches(indices)
    return np.concatenate([(judge(sample) - sample.results()) ** 2 for sample in samples])


def mean_of(x: float, errors: NDArray[np.float32]) -> Point:
    """With the interval that holds if each error comes from another game."""
    mean, margin = float(errors.mean()), Z95 * float(errors.std()) / len(errors) ** 0.5
    return Point(x, mean, mean - margin, mean + margin)


def one_position_each(games: GameTable, first: int, stop: int) -> GameTable:
    """Of each game that gets so far, keep one position from move `first` to before `stop`."""
    games = games.where(games.move_counts > first)
    stops = np.minimum(games.move_counts, stop)
    plies = np.random.default_rng(first).integers(first, stops, dtype=np.int32)
    return replace(games, kept=np.ones(len(games), np.int32), plies=plies)


def _judges(subject: Subject) -> dict[str, Judge]:
    judges: dict[str, Judge] = {
        "Value network": partial(by_network, subject.evaluator(subject.weights("value"))),
        "Uniform rollouts": partial(Sample.rolled_out, policy=uniform_rollout(), rollouts=ROLLOUTS),
    }
    if "rollout" in subject.source.parts:
        learned = Patterns(read_weights(subject.weights("rollout"))).fast_rollout
        judges["Learned rollouts"] = partial(Sample.rolled_out, policy=learned, rollouts=ROLLOUTS)
    return judges


def _finding(name: str, played: str, games: GameTable, judges: dict[str, Judge]) -> Finding:
    points, length = games.size**2, max(games.size**2 // STRETCHES, 1)
    errors: dict[str, dict[float, NDArray[np.float32]]] = {label: {} for label in judges}
    with progress(name, points) as bar:
        for first in range(0, points - length + 1, length):
            if not len(positions := Positions(one_position_each(games, first, first + length))):
                break
            for label, judge in judges.items():
                found = squared_errors(judge, positions, np.arange(len(positions)))
                errors[label][first + (length - 1) / 2] = found
            bar.update(first + length)
    pooled = {label: np.concatenate(list(by_move.values())) for label, by_move in errors.items()}
    overall = ", ".join(f"{label.lower()} {found.mean():.3f}" for label, found in pooled.items())
    return Finding(
        name,
        f"Error against move number, in {played}",
        method=f"{len(games):,} games give one position each to every {length} moves. Rollouts "
        f"are the mean of {ROLLOUTS}. Guessing 0 scores 1, except in a drawn game.",
        paper="One pass of the value network is more accurate than 100 learned rollouts.",
        ours=f"Over all {len(pooled['Value network']):,} positions: {overall}.",
        x=Scale("Move"),
        y=SQUARED_ERROR,
        curves={
            label: [mean_of(move, found) for move, found in by_move.items()]
            for label, by_move in errors.items()
        },
    )
