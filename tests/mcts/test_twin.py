"""PUCT in Python and the C++ tree are one search."""

import zlib

import numpy as np
import pytest

from alphago import Game
from alphago.core import encode
from alphago.go.game import position_of
from alphago.go.symmetry import images, sources
from alphago.go.vertex import to_vertex
from alphago.mcts import puct
from alphago.mcts.games import Go
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.search.mcts import run_search
from alphago.search.searcher import SearchOptions, new_tree


class Whimsical(Evaluator):
    """Its answers are noise, but the same for a position however the tree has turned it."""

    def __call__(self, planes, komi):
        (words,), size = planes.reshape(len(planes), -1), planes.shape[1]
        turned = [words[order[:-1]].tobytes() for order in sources(size)]
        random = np.random.default_rng(zlib.crc32(min(turned)))
        logits = 2 * random.normal(size=size**2 + 1)[images(size)[turned.index(min(turned))]]
        value = random.uniform(-1, 1, 1).astype("f4")
        return Evaluation(logits[None].astype("f4"), value, np.zeros((1, size**2), "f4"), 0 * value)


def ask(state):
    return Whimsical()(*encode([position_of(state.game)], np.zeros(1, np.uint8)))


def value(state):
    blacks = state.game.to_play * float(ask(state).values[0])
    return [blacks, -blacks]


@pytest.mark.parametrize(("size", "moves"), [(5, 3), (5, 30), (4, 18), (9, 20)])
def test_they_give_the_same_visits(size, moves):
    game = Game(size, komi=0.5)
    for number in range(moves):
        game.play(position_of(game).random_move(number))
    options = SearchOptions(mix=0, score_utility=0, ladders=False, c_puct=2, fpu=0.3)
    run_search(tree := new_tree(position_of(game), options), Whimsical(), 400, batch=1)
    theirs = {to_vertex(each.move, size): each.visits for each in tree.report().moves}
    ours = puct(
        Go(game), 400, c=2, fpu=0.3, priors=lambda s: s.priors(ask(s).logits[0]), value=value
    )
    assert {move: n for move, n in ours.visits.items() if n} == theirs
    assert len(theirs) > 1
