"""Maximum-likelihood Elo with a term for colour.

Black's expected score is `1 / (1 + 10 ** -((black - white + advantage) / 400))`, where a draw
scores a half. The likelihood has Firth's correction, which keeps a clean sweep finite without
squeezing a wide field together. Intervals come from its curvature at the maximum.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

ELO = 400 / math.log(10)
"""Elo points in one unit of log odds."""
Z95 = 1.96
RATING_SPREAD = 10_000
ADVANTAGE_SPREAD = 400
"""Wide normal priors, in Elo, that settle what the games leave open."""

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Rating:
    """An estimate in Elo, and its 95% interval."""

    elo: float
    low: float
    high: float


def rate(
    black: ArrayLike, white: ArrayLike, score: ArrayLike, anchor: tuple[int, float] | None = None
) -> tuple[list[Rating], Rating]:
    """Rate players 0 to n − 1, who must all have played. Returns them and Black's advantage.

    Each array has an entry for each game, and `score` is Black's: 1, 0.5 or 0. Ratings and their
    intervals are relative to the `anchor`, a player and its Elo, or else to an average of 0.
    """
    black, white, score = np.asarray(black), np.asarray(white), np.asarray(score, float)
    players = int(max(black.max(), white.max())) + 1

    def tally(values: ArrayLike) -> Floats:
        """[black, white]: the sum over each pairing's games."""
        sums = np.bincount(black * players + white, values, players**2)
        return sums.reshape(players, players).astype(float)

    games, points = tally(np.ones_like(score)), tally(score)
    prior = np.diag((ELO / np.array([RATING_SPREAD] * players + [ADVANTAGE_SPREAD])) ** 2)

    estimate = _maximise(games, points, prior)
    expected = _expected(estimate)
    games += _virtual_draws(games * expected * (1 - expected), prior)
    variance = games * expected * (1 - expected)
    inverse = np.linalg.inv(_information(variance) + prior)
    # A draw varies less than a coin that gives a win or a loss, and so tells more.
    observed = np.maximum(variance - tally(score == 0.5) / 4, variance / games.clip(1))
    covariance = inverse @ (_information(observed) + prior) @ inverse

    contrast, offset = np.eye(players + 1), np.zeros(players + 1)
    if anchor:
        contrast[:players, anchor[0]] -= 1
        offset[:players] = anchor[1]
    else:
        contrast[:players, :players] -= 1 / players
    elos = ELO * contrast @ estimate + offset
    margins = Z95 * ELO * np.sqrt(np.diag(contrast @ covariance @ contrast.T).clip(0))
    *ratings, advantage = [
        Rating(elo, elo - margin, elo + margin)
        for elo, margin in zip(elos.tolist(), margins.tolist(), strict=True)
    ]
    return ratings, advantage


def _maximise(games: Floats, points: Floats, prior: Floats) -> Floats:
    """Newton's method, in log odds: the players' strengths, and last Black's advantage."""
    estimate = np.zeros(len(prior))
    for _ in range(200):
        expected = _expected(estimate)
        variance = expected * (1 - expected)
        draws = _virtual_draws(games * variance, prior)
        surprise = points + draws / 2 - (games + draws) * expected
        gradient = np.append(surprise.sum(1) - surprise.sum(0), surprise.sum()) - prior @ estimate
        step = np.linalg.solve(_information((games + draws) * variance) + prior, gradient)
        longest = np.abs(step).max()
        estimate += step / max(longest, 1)  # A full step from far away can overshoot.
        if longest < 1e-6:
            break
    return estimate


def _virtual_draws(variance: Floats, prior: Floats) -> Floats:
    """[black, white]: Firth's correction, as drawn games to add. It is each pairing's leverage.

    They come to about one for each player, and go to the pairings that its rating hangs on.
    """
    covariance = np.linalg.inv(_information(variance) + prior)
    among, mixed, own = covariance[:-1, :-1], covariance[:-1, -1], np.diag(covariance)[:-1]
    of_lead = (own + 2 * mixed)[:, None] + (own - 2 * mixed) - 2 * among + covariance[-1, -1]
    return np.asarray(variance * of_lead)


def _expected(estimate: Floats) -> Floats:
    """[black, white]: Black's expected score."""
    lead = estimate[:-1, None] - estimate[:-1] + estimate[-1]
    return np.asarray(0.5 + 0.5 * np.tanh(lead / 2))


def _information(variance: Floats) -> Floats:
    """Fisher's information on the estimate, from the variance of each pairing's points."""
    either = variance + variance.T
    mixed = (variance.sum(1) - variance.sum(0))[:, None]
    return np.block([[np.diag(either.sum(1)) - either, mixed], [mixed.T, variance.sum()]])
