from itertools import cycle

import numpy as np
import pytest
from chores import wait_until
from diagrams import diagram
from trees import small_tree

from alphago import Colour, Game
from alphago.core import Batch, Position
from alphago.go.game import position_of
from alphago.go.vertex import to_vertex
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.search.mcts import analysis_of, run_search


class StoneCounter(Evaluator):
    """Uniform priors, and a value that favours whoever has more stones."""

    calls = 0

    def __call__(self, planes, komi):
        self.calls += len(planes)
        words = planes.reshape(len(planes), -1).astype(np.int64)
        stones = ((words & 1) - (words >> 1 & 1)).astype(np.float32)
        logits = np.zeros((len(planes), stones.shape[1] + 1), np.float32)
        return Evaluation(logits, np.tanh((stones.sum(1) + komi) / 4), stones, stones.sum(1) + komi)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("colour", Colour)
@pytest.mark.parametrize("mix", [0, 0.5, 1])
def test_either_colour_finds_the_one_winning_move(mix, colour, threads):
    # The two inner chains share their last liberty, D4. Whoever takes it wins.
    game = diagram(
        """
        . X X X O O .
        X X O O X O O
        . X O O X O .
        X X O . X O O
        . X O X X O .
        X X O X X O O
        . X X O O O .
        """,
        to_play=colour,
    )
    tree = small_tree(position_of(game), mix=mix)
    run_search(tree, StoneCounter(), 300, threads=threads)
    assert to_vertex(tree.best_move(), 7) == "D4"
    assert tree.report().moves[0].q > 0.5
    assert tree.report().visits == 300


@pytest.mark.parametrize("colour", Colour)
def test_virtual_loss_spreads_a_batch_and_leaves_no_trace(colour):
    position = Position(5)
    position.to_play = colour
    tree, batch = small_tree(position, mix=0), Batch()
    run_search(tree, StoneCounter(), 1)
    tree.plan(8)
    assert batch.gather([tree], 8) == 8
    batch.answer(
        np.zeros((8, 26), np.float32), np.full(8, -0.25, np.float32), np.zeros(8, np.float32)
    )
    assert [(move.visits, move.q) for move in tree.report().moves] == [(1, 0.25)] * 8


def test_q_mixes_the_two_statistics_by_lambda():
    tree = small_tree(Position(5, 0.5), mix=0.25)
    run_search(tree, StoneCounter(), 200)
    root = tree.report()
    assert root.value != root.rollout
    assert root.q == pytest.approx(0.75 * root.value + 0.25 * root.rollout)


def test_priors_are_turned_back_from_the_random_symmetry():
    class LikesTheLastLiberty(StoneCounter):
        def __call__(self, planes, komi):
            answer = super().__call__(planes, komi)
            answer.logits[:, :-1] = 9 * (planes.reshape(len(planes), -1) >> np.uint64(21) & 1)
            return answer

    game = diagram("""
        O . . .
        X . . .
        . . . .
        . . . .
    """)
    for seed in range(24):
        tree = small_tree(position_of(game), seed, mix=0)
        run_search(tree, LikesTheLastLiberty(), 1)
        assert to_vertex(tree.best_move(), 4) == "B4"


def test_a_node_has_priors_before_the_network_answers():
    tree, batch = small_tree(Position(5), mix=0.5), Batch()
    tree.plan(10)
    assert batch.gather([tree], 10) == 10
    assert sum(move.visits for move in tree.report().moves) == 9
    assert tree.report().value is None


def test_n_thr_sets_the_rollouts_for_each_evaluation():
    eager, patient = StoneCounter(), StoneCounter()
    run_search(small_tree(Position(7, 7.5), n_thr=0), eager, 300)
    run_search(small_tree(Position(7, 7.5), n_thr=5), patient, 300)
    assert 0 < patient.calls <= 300 / 6 + 1 < eager.calls / 2


@pytest.mark.parametrize(("komi", "q"), [(0.5, 1), (25, 0), (30.5, -1)])
def test_two_passes_end_the_game_and_it_is_counted(komi, q):
    game = Game(5, komi)
    game.play("C3")
    game.play("pass")
    tree = small_tree(position_of(game), mix=0)
    run_search(tree, StoneCounter(), 200)
    [passing] = [move for move in tree.report().moves if move.move == -1]
    assert passing.q == q


def test_the_subtree_of_the_move_played_is_kept():
    tree = small_tree(Position(5), mix=0)
    run_search(tree, StoneCounter(), 300)
    best, before = tree.report().moves[0], tree.bytes
    tree.advance(best.move)
    assert tree.report().visits == best.visits > 1
    assert tree.bytes < before


def test_the_tree_stops_growing_at_its_cap_and_still_makes_every_visit():
    tree = small_tree(Position(9), mix=0, memory=100_000 / 2**20)
    run_search(tree, StoneCounter(), 3000)
    assert tree.report().visits == 3000
    assert 90_000 < tree.bytes < 120_000


def test_a_seed_gives_the_same_search():
    def visits(seed):
        tree = small_tree(Position(7, 7.5), seed, replies=0.5)
        run_search(tree, StoneCounter(), 300)
        return [(move.move, move.visits, move.q) for move in tree.report().moves]

    assert visits(1) == visits(1) != visits(2)


def test_on_a_gpu_one_thread_gathers_while_the_device_works_and_a_seed_still_holds():
    class Slow(StoneCounter):
        is_on_gpu, overlaps = True, 0

        def __call__(self, planes, komi):
            if 0 < self.calls < 20:  # Leaves that it has not been given yet are being gathered.
                wait_until(
                    lambda: 200 - self.tree.remaining > self.calls + len(planes) or self.overlaps, 5
                )
                self.overlaps += 1
            return super().__call__(planes, komi)

    def visits():
        device = Slow()
        tree = device.tree = small_tree(Position(7, 7.5), mix=0)
        run_search(tree, device, 200)
        assert (tree.report().visits, device.overlaps > 0) == (200, True)
        return [(move.move, move.visits, move.q) for move in tree.report().moves]

    assert visits() == visits()


def test_an_evaluator_that_fails_leaves_the_tree_usable():
    def broken(planes, komi):
        raise RuntimeError("out of memory")

    broken.batch, broken.is_on_gpu = 4, False
    tree = small_tree(Position(5), mix=0)
    with pytest.raises(RuntimeError):
        run_search(tree, broken, 50, threads=2)
    run_search(tree, StoneCounter(), 50)
    assert tree.report().visits == 50


def test_the_tree_cannot_move_while_a_batch_holds_its_leaves():
    tree, batch = small_tree(Position(5), mix=0), Batch()
    tree.plan(1)
    batch.gather([tree], 1)
    with pytest.raises(ValueError, match="under way"):
        tree.advance(0)
    with pytest.raises(ValueError, match="does not fit"):
        batch.answer(np.zeros((1, 5), np.float32), *np.zeros((2, 1), np.float32))


def searched_for_the_centre(centre_logit, noise, lcb):
    """The centre is the best move. Visits follow the priors, where each corner has the logit 9."""
    errors = cycle([noise, -noise])

    class PrefersCorners(StoneCounter):
        def __call__(self, planes, komi):
            answer = super().__call__(planes, komi)
            logits, stones = answer.logits, answer.ownership
            logits[:, [0, 4, 20, 24]], logits[:, 12] = 9, centre_logit
            is_blacks = stones[0, 12] * komi[0] < 0
            error = next(errors) if is_blacks else 0
            return Evaluation(logits, stones[:, 12] * (0.3 + error), stones, komi)

    tree = small_tree(Position(5, 7.5), mix=0, c_puct=100, lcb=lcb)
    run_search(tree, PrefersCorners(), 200, batch=1)
    return tree


@pytest.mark.parametrize(
    ("logit", "noise", "lcb", "is_played"),
    [(8.3, 0, 9, True), (8.3, 0, 0, False), (8.3, 0.7, 9, False), (6.5, 0, 1, False)],
    ids=["proven better", "by visits alone", "values that scatter", "too few visits"],
)
def test_a_less_visited_move_is_played_once_it_has_proven_better(logit, noise, lcb, is_played):
    tree = searched_for_the_centre(logit, noise, lcb)
    moves = tree.report().moves
    centre = max(moves, key=lambda move: move.q)
    assert centre.move == 12
    assert centre.visits < max(move.visits for move in moves)
    assert (tree.best_move() == 12) == is_played
    assert moves[0].move == tree.best_move()


def test_the_lower_bound_that_clients_see_falls_with_the_scatter_of_a_moves_values():
    def margin(noise):
        candidates = analysis_of(searched_for_the_centre(8.3, noise, 2), 5).candidates
        (centre,) = (each for each in candidates if each.move == "C3")
        return centre.win_rate - centre.lcb

    assert 0 < 2 * margin(0) < margin(0.7)
