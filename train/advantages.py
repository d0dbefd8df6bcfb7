"""How much better a move of the learner's turned out than was expected."""

import numpy as np
from numpy.typing import NDArray

from alphago.core import PolicyGame
from alphago.datasets.positions import Sample
from alphago.networks.patterns import uniform_rollout
from alphago.run.stages import ReinforceConfig


def learned(game: PolicyGame, colour: int, settings: ReinforceConfig) -> NDArray[np.float32]:
    """[plies], 0 at the opponent's. The learner's own value and lead are the baseline."""
    end, own = game.position(), slice(0 if colour > 0 else 1, None, 2)
    values = np.append(game.values()[own], np.sign(colour * end.score()))
    leads = np.append(game.leads()[own], colour * end.score())
    utilities = values + settings.score_utility * np.arcsinh(leads / end.size)
    advantages = np.zeros(len(game.values()), np.float32)
    advantages[own] = discounted(np.diff(utilities), settings.td_lambda)
    return advantages


def discounted(errors: NDArray[np.float64], td_lambda: float) -> NDArray[np.float64]:
    """A_t = δ_t + λ A_(t+1): the generalised advantage, from the TD errors δ."""
    later = np.arange(len(errors)) - np.arange(len(errors))[:, None]
    return np.asarray(np.triu(td_lambda ** np.abs(later)) @ errors)


def from_the_result(sample: Sample, playouts: int, seed: int) -> NDArray[np.float32]:
    """z, less the result on which so many random playouts all agree."""
    settled = np.trunc(sample.rolled_out(uniform_rollout(), playouts, seed)) if playouts else 0
    return np.asarray(sample.results() - settled, np.float32)
