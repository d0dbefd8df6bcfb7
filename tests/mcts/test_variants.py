from random import Random

import pytest

from alphago import mcts
from alphago.mcts.contest import ALGORITHMS, Contestant, contest, play
from alphago.mcts.games import GAMES, NoughtsAndCrosses, Pig, ThreeInARow, Tricks

SAMPLING = [name for name in ALGORITHMS if Contestant(name).samples and name != "ismcts"]


class Choices:
    """A game as nested dicts from actions to what follows, after the player who chooses."""

    def __init__(self, tree):
        self.tree = tree

    def current_player(self):
        return self.tree[0]

    def legal_actions(self):
        return [*self.tree[1]]

    def child(self, action):
        return Choices(self.tree[1][action])

    def is_terminal(self):
        return isinstance(self.tree, list)

    def returns(self):
        return self.tree


@pytest.mark.parametrize("name", [name for name in SAMPLING if name != "single_player"])
def test_each_takes_a_win_and_a_seed_repeats_it(name):
    state = NoughtsAndCrosses("XX.OO....")
    first, second = (ALGORITHMS[name](state, 300, seed=3) for _ in range(2))
    assert (first.action, first.visits) == (2, second.visits)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", SAMPLING)
def test_each_plays_every_game_and_leaves_its_state_alone(name, game):
    state = GAMES[game](1)
    before = str(state)
    assert ALGORITHMS[name](state, 6).action in state.legal_actions()
    assert str(state) == before


def test_uct_never_loses_to_perfect_play():
    players = [Contestant.parse("uct,simulations=2000"), Contestant("alphabeta")]
    assert [uct for (uct,), _ in contest(GAMES["noughts"], players, 4, seed=0)] == [0] * 4


def test_a_proof_ends_the_visits_to_a_move_that_loses():
    state = NoughtsAndCrosses("XX..O....")
    solved, plain = (mcts.uct(state, 3000, solve=solve) for solve in (True, False))
    assert solved.root.proven == [0, 0]
    assert solved.visits[2] > plain.visits[2] > 2000


def test_max_n_trusts_self_interest_and_paranoid_does_not():
    state = Choices((0, {"safe": [0, 0, 0], "trust": (1, {"a": [1, 1, -1], "b": [-1, 0, 1]})}))
    assert (mcts.max_n(state).action, mcts.paranoid(state).action) == ("trust", "safe")
    assert mcts.max_n(ThreeInARow("XX...OO...VV............."), 500).action == 2


def test_one_player_goes_for_the_best_line_and_not_the_best_mean():
    risky = (0, {i: [float(i == 0)] for i in range(8)})
    state = Choices((0, {"steady": [0.6], "risky": risky}))
    assert mcts.single_player(state, 60, c=1).action == "risky"
    assert mcts.best_rollout(state, 3, rollouts=50).action == "risky"
    assert mcts.uct(state, 12).action == "steady"


def test_priors_steer_puct_and_a_value_replaces_its_playouts():
    found = mcts.puct(NoughtsAndCrosses(), 20, priors=lambda s: {7: 1}, value=lambda s: [0, 0])
    assert found.visits[7] == 19


def test_outcomes_are_visited_as_often_as_they_happen():
    (roll,) = mcts.uct(Pig(), 1200).root.children
    assert [child.n for child in roll.children] == [pytest.approx(200, abs=45)] * 6


def test_sparse_sampling_keeps_few_outcomes_and_closes_on_the_better_action():
    found = mcts.sparse_sampling(Pig((5, 0), 0, 2), 2000, width=4, depth=1)
    roll = next(child for child in found.root.children if child.action == "roll")
    assert (found.action, len(roll.children)) == ("roll", 4)


def test_ismcts_cannot_tell_deals_apart_that_look_the_same():
    deal = Tricks.dealt(0)
    other = deal.resample_from_infostate(0, Random(1).random)
    assert other.hands[1] != deal.hands[1]
    assert mcts.ismcts(deal, 200).visits == mcts.ismcts(other, 200).visits
    assert mcts.uct(deal, 200).visits != mcts.uct(other, 200).visits


@pytest.mark.parametrize("seed", range(5))
def test_a_redeal_fits_all_that_was_seen(seed):
    for _, _, state in play(Tricks.dealt(seed), [Contestant("random")] * 2, seed):
        other = state.resample_from_infostate(1, Random(seed).random)
        assert other.information_state_string(1) == state.information_state_string(1)
        assert len(other.hands[0]) == len(state.hands[0])
        assert not {card[1] for card in other.hands[0]} & {*state.voids[0]}


@pytest.mark.parametrize(
    ("game", "spec"),
    [
        ("connect_four", "alphabeta,depth=2"),
        ("connect_four", "puct,simulations=20"),
        ("pig(winscore=10)", "sparse_sampling,simulations=20"),
        ("pig(players=3,winscore=10)", "paranoid,simulations=20"),
        ("leduc_poker", "ismcts,simulations=50"),
        ("catch", "single_player,simulations=20"),
    ],
)
def test_openspiels_games_run_unchanged(game, spec):
    loaded = pytest.importorskip("pyspiel").load_game(game)
    seats = [Contestant.parse(spec)] * loaded.num_players()
    *_, last = play(start := loaded.new_initial_state(), seats, seed=0)
    assert last.state.is_terminal()
    assert start.history() == []
