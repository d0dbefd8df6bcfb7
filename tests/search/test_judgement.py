"""Ladders and the score, in the search."""

import numpy as np
import pytest
from trees import small_tree

from alphago import Game, load_player
from alphago.core import Position, futile_ladder_moves
from alphago.go.game import position_of
from alphago.go.vertex import to_vertex
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.search.mcts import run_search

LADDER = "D16 D6 Q4 E5 C14 F6 E6 D7 E7 E8 F7 G7"


def after(moves):
    game = Game(19)
    for move in moves.split():
        game.play(move)
    return game


def futile(game):
    return [to_vertex(point, 19) for point in futile_ladder_moves(position_of(game))]


def test_a_lost_ladder_is_not_run():
    assert futile(after(LADDER)) == ["F8"]
    with load_player("search,visits=100") as player:
        assert player.choose(after(LADDER)).move != "F8"


def test_with_a_ladder_breaker_it_is_the_chase_that_is_futile():
    broken = LADDER.replace("Q4", "Q17")
    assert futile(after(broken)) == []
    assert "F9" in futile(after(broken + " F8"))
    assert "F9" not in futile(after(LADDER + " F8"))


class SureOfTheWinner(Evaluator):
    """Black wins whatever happens, by ten points more for having the centre."""

    def __call__(self, planes, komi):
        black = -np.sign(komi)
        centre = (planes[:, 2, 2] & 1).astype("f4") - (planes[:, 2, 2] >> 1 & 1).astype("f4")
        logits = np.zeros((len(planes), 26), np.float32)
        return Evaluation(logits, black, logits[:, :-1], 10 * (black + centre))


@pytest.mark.parametrize("colour", [1, -1])
def test_far_ahead_and_far_behind_it_plays_for_points(colour):
    position = Position(5, 0.5)
    position.to_play = colour
    tree = small_tree(position, mix=0, score_utility=0.15, fpu=0)
    run_search(tree, SureOfTheWinner(), 2000)
    best = tree.report().moves[0]
    assert (best.move, best.lead) == (12, pytest.approx(10 * colour + 10, abs=1))
    assert best.q == pytest.approx(colour, abs=0.05)


@pytest.mark.parametrize("spec", ["search", "uct"])
def test_an_analysis_gives_the_movers_lead(spec):
    game = Game(9, komi=-40)
    with load_player(f"{spec},visits=100") as player:
        for sign in 1, -1:
            analysis = player.analyze(game)
            assert 20 < sign * analysis.score_lead < 70
            assert sign * analysis.candidates[0].score_lead > 20
            game.play(analysis.candidates[0].move)
