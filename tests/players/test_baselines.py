import math

import pytest
from diagrams import diagram

from alphago import Colour, Game, load_player
from alphago.go.game import position_of
from alphago.go.vertex import to_vertex


def self_play(spec, seed, size=5, moves=math.inf):
    player, game = load_player(spec), Game(size)
    player.reset(seed)
    while not game.is_over and len(game.moves) < moves:
        game.play(player.choose(game).move)
    return game


def after(game, move):
    game = game.copy()
    game.play(move)
    return game


def minimax(game, depth):
    """Black's lead, with no pruning and no change of sign."""
    if depth == 0 or game.is_over:
        return game.score()
    moves = [to_vertex(point, game.size) for point in position_of(game).sensible_moves()]
    best = max if game.to_play is Colour.BLACK else min
    return best(minimax(after(game, move), depth - 1) for move in moves or ["pass"])


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
@pytest.mark.parametrize("seed", range(12))
def test_alphabeta_agrees_with_plain_minimax(depth, seed):
    game = self_play("random", seed, size=4, moves=5 + seed)
    best = minimax(game, depth)
    pruned, whole = (load_player(f"alphabeta,depth={depth},prune={x}").choose(game) for x in (1, 0))
    assert minimax(after(game, pruned.move), depth - 1) == best
    assert (pruned.line, pruned.nodes <= whole.nodes) == (whole.line, True)
    for move in pruned.line:
        game.play(move)
    assert game.score() == best


def test_a_larger_constant_spreads_ucts_visits():
    analyses = (load_player(f"uct,visits=500,c={c}").analyze(Game(5)) for c in (0.1, 10))
    narrow, wide = (max(each.visits for each in analysis.candidates) for analysis in analyses)
    assert narrow > 2 * wide


def test_alphabeta_takes_the_larger_capture():
    game = diagram("""
        O O O . X
        X X X X X
        . . . . .
        X . . O .
        O . . . .
    """)
    assert load_player("alphabeta").choose(game).move == "D5"


@pytest.mark.parametrize("spec", ["random", "alphabeta"])
def test_a_baseline_passes_rather_than_fill_its_eye(spec):
    game = diagram("""
        . X X
        X X X
        X X .
    """)
    assert load_player(spec).choose(game).move == "pass"


def test_both_seeds_of_random_choose_its_game():
    assert self_play("random", 1).moves == self_play("random", 1).moves
    assert self_play("random", 1).moves != self_play("random", 2).moves
    assert self_play("random", 1).moves != self_play("random,seed=5", 1).moves
