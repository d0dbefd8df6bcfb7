"""Searches that try every move: to the end of the game, or to a `depth` where `value` judges."""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from alphago.errors import AlphaGoError
from alphago.mcts.state import Action, State, Value, estimate, is_chance, require_a_choice


class Solution(NamedTuple):
    value: float
    """For the player who is to move. All the others are taken to play against that one."""
    line: tuple[Action, ...]
    """Best play by all, as far as the first chance node."""
    nodes: int

    @property
    def action(self) -> Action:
        return self.line[0]


def minimax(state: State, depth: float = inf, value: Value = estimate) -> Solution:
    """The mover takes the largest value, and the opponent the smallest."""
    return _solve(state, depth, value, prunes=False, at_chance=_refuse_chance)


def alphabeta(state: State, depth: float = inf, value: Value = estimate) -> Solution:
    """Minimax's value and move, without the moves that cannot change them."""
    return _solve(state, depth, value, prunes=True, at_chance=_refuse_chance)


def expectimax(state: State, depth: float = inf, value: Value = estimate) -> Solution:
    """Minimax in which a chance node is worth the mean of its outcomes, and uses up no depth."""
    return _solve(state, depth, value, prunes=False, at_chance=lambda s: s.chance_outcomes())


def _solve(
    root: State, depth: float, value: Value, *, prunes: bool, at_chance: Callable[[Any], Any]
) -> Solution:
    require_a_choice(root)
    player = root.current_player()

    def visit(state: State, depth: float, alpha: float, beta: float) -> Solution:
        """`player` is already sure of alpha elsewhere, and the others of beta."""
        if state.is_terminal():
            return Solution(state.returns()[player], (), 1)
        if is_chance(state):
            below = [(p, visit(state.child(a), depth, -inf, inf)) for a, p in at_chance(state)]
            mean = sum(p * each.value for p, each in below)
            return Solution(mean, (), 1 + sum(each.nodes for _, each in below))
        if depth <= 0:
            return Solution(value(state)[player], (), 1)
        sign = 1 if state.current_player() == player else -1
        best, line, nodes = -sign * inf, tuple[Action, ...](), 1
        for action in state.legal_actions():
            found = visit(state.child(action), depth - 1, alpha, beta)
            nodes += found.nodes
            if sign * found.value > sign * best:
                best, line = found.value, (action, *found.line)
            alpha, beta = (max(alpha, best), beta) if sign > 0 else (alpha, min(beta, best))
            if prunes and alpha >= beta:
                break
        return Solution(best, line, nodes)

    try:
        return visit(root, max(depth, 1), -inf, inf)
    except RecursionError:
        raise AlphaGoError("this game is too long to search to its end: give a depth") from None


def _refuse_chance(state: State) -> None:
    raise AlphaGoError("this game has chance in it: use expectimax")
