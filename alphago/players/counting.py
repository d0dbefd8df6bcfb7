"""The count that people are given: that of `go.scoring`, with the shipped networks' opinion."""

from dataclasses import replace
from functools import cache

import numpy as np

from alphago.go.game import Game, position_of
from alphago.go.scoring import Count, count
from alphago.networks.backends import open_evaluator
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.evaluator import Evaluator
from alphago.networks.sources import find_source
from alphago.networks.weights import read_weights
from alphago.run.config import DeviceOptions


def informed_count(game: Game) -> Count:
    """Where much is left to play, the lead and the ownership are the network's alone."""
    answer = evaluate_positions(_shipped(game.size), [position_of(game)], symmetries=8)
    opinion = np.reshape(np.tanh(answer.ownership) * np.float32(game.to_play), (game.size, -1))
    counted = count(game, opinion=opinion)
    if not counted.is_rough:
        return counted
    lead = game.to_play * float(answer.leads[0])
    return replace(counted, ownership=opinion, lead=round(lead + game.komi) - game.komi)


@cache
def _shipped(size: int) -> Evaluator:
    weights = read_weights(find_source(None, size).path("value"))
    return open_evaluator(weights, size, DeviceOptions(device="cpu"))
