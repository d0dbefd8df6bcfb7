import numpy as np
import pytest

from alphago import AlphaGoError, Game, load_player
from alphago.players.levels import LEVELS


def test_a_level_overlooks_some_plausible_moves_but_never_all():
    priors = np.array([0.0005, 0.6, 0.3, 0.0995], np.float32)
    random = np.random.default_rng(0)
    draws = [LEVELS[1].overlooked(priors, random) for _ in range(400)]
    assert {point for draw in draws for point in draw} == {1, 2}
    assert np.mean([1 in draw for draw in draws]) == pytest.approx(1 - LEVELS[1].sight, abs=0.06)


def test_the_weakest_level_plays_a_lost_game_to_the_count():
    game, players = Game(9), [load_player("search,level=1"), load_player("search,level=6")]
    while not game.is_over:
        game.play(players[len(game.moves) % 2].choose(game).move)
    assert game.score() < 0
    assert len(game.moves) < 200


@pytest.mark.parametrize("keys", ["level=0", "level=11", "level=3,visits=10"])
def test_a_level_is_one_of_the_ten_and_has_its_own_budget(keys):
    with pytest.raises(AlphaGoError, match="level"):
        load_player(f"search,{keys}")
