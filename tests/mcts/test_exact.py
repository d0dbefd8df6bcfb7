import pytest
from hypothesis import given
from hypothesis import strategies as st

from alphago import AlphaGoError
from alphago.mcts import alphabeta, expectimax, minimax
from alphago.mcts.games import NoughtsAndCrosses, Pig


def under_symmetry(cells):
    images = []
    for _ in range(4):
        cells = "".join(cells[i] for i in (6, 3, 0, 7, 4, 1, 8, 5, 2))
        images += [cells, cells[6:] + cells[3:6] + cells[:3]]
    return min(images)


def test_noughts_and_crosses_has_138_endings():
    endings, layer = {}, {NoughtsAndCrosses()}
    while layer:
        layer = {state.child(cell) for state in layer for cell in state.legal_actions()}
        ended = {state for state in layer if state.is_terminal()}
        endings |= {under_symmetry(state.cells): state.winner for state in ended}
        layer -= ended
    assert [[*endings.values()].count(winner) for winner in (0, 1, None)] == [91, 44, 3]


def test_it_is_a_draw_and_minimax_counts_every_node():
    assert alphabeta(NoughtsAndCrosses()).value == 0
    assert minimax(NoughtsAndCrosses().child(4)).nodes == 55_505


@given(st.permutations(range(9)), st.integers(3, 4))
def test_pruning_changes_nothing_but_the_nodes(cells, moves):
    state = NoughtsAndCrosses()
    for cell in cells[:moves]:
        state = state.child(cell)
    whole, pruned = minimax(state), alphabeta(state)
    assert pruned[:2] == whole[:2]
    assert pruned.nodes < whole.nodes


def test_a_roll_is_worth_the_mean_of_its_faces():
    found = expectimax(Pig((26, 0), 0, 2), depth=1, value=lambda state: [0, 0])
    assert (found.action, found.value) == ("roll", pytest.approx(5 / 6))


@pytest.mark.parametrize(
    ("solve", "state", "advice"),
    [
        (minimax, Pig(), "use expectimax"),
        (expectimax, Pig(), "give a depth"),
        (alphabeta, NoughtsAndCrosses("XXX......", 0), "a move to choose"),
    ],
)
def test_a_search_that_does_not_suit_says_so(solve, state, advice):
    with pytest.raises(AlphaGoError, match=advice):
        solve(state)
