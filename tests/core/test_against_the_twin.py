from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from twin import Twin

from alphago.core import Position, encode, pattern_keys
from alphago.go.symmetry import images
from alphago.networks.patterns import Family

GAMES = [(2, 40, 1), (3, 60, 1), (5, 110, 1), (7, 130, 3), (9, 150, 7), (19, 330, 110)]


def random_game(size, length, every, seed=0):
    """Yield a position and its twin now and then, through a game with passes and filled eyes."""
    random, position, twin = Random(seed), Position(size), Twin(size)
    for ply in range(1, length + 1):
        legal = [p for p in range(size**2) if position.objection(p, position.to_play) is None]
        point = random.choice(legal) if legal and random.random() > 0.04 else -1
        position.play(point, position.to_play)
        twin.play(point)
        if ply % every == 0:
            yield position, twin


def unpacked(position, symmetry=0):
    [words], _ = encode([position], np.array([symmetry], np.uint8))
    return (words[..., None] >> np.arange(49, dtype=np.uint64) & 1).astype(bool)


@settings(max_examples=25)
@given(size=st.integers(2, 6), seed=st.integers(0, 10**6))
def test_stones_legality_and_score_agree(size, seed):
    for position, twin in random_game(size, 80, 1, seed):
        assert position.stones().ravel().tolist() == list(twin.board.values())
        assert position.score() == twin.area_difference()
        legal = [position.objection(p, position.to_play) is None for p in range(size**2)]
        assert legal == [twin.is_legal(place) for place in twin.board]


@pytest.mark.parametrize(("size", "length", "every"), GAMES)
def test_planes_agree_under_all_eight_symmetries(size, length, every):
    for position, twin in random_game(size, length, every):
        expected = twin.planes().reshape(size**2, 49)
        for symmetry, image in enumerate(images(size)):
            assert np.array_equal(
                unpacked(position, symmetry).reshape(-1, 49)[image[:-1]], expected
            )


@pytest.mark.parametrize(("size", "length", "every"), GAMES)
def test_two_moves_share_a_key_exactly_when_they_share_the_feature(size, length, every):
    pairs = set()
    for position, twin in random_game(size, length, every, seed=1):
        for place, keys in zip(twin.board, pattern_keys([position])[0].tolist(), strict=True):
            features = twin.features(place) if twin.is_sensible(place) else {}
            assert {family for family in Family if keys[family]} == features.keys()
            pairs |= {(keys[family], (family, feature)) for family, feature in features.items()}
    assert (
        len({key for key, _ in pairs}) == len({feature for _, feature in pairs}) == len(pairs) > 0
    )


@pytest.mark.parametrize("symmetry", range(8))
def test_a_turned_game_has_turned_planes_and_the_same_patterns(symmetry):
    image, original, turned = images(7)[symmetry], Position(7), Position(7)
    for ply in range(90):
        point = original.random_move(ply)
        original.play(point, original.to_play)
        turned.play(int(image[point]) if point >= 0 else -1, turned.to_play)
        assert np.array_equal(unpacked(turned), unpacked(original, symmetry))
        assert np.array_equal(pattern_keys([turned])[0][image[:-1]], pattern_keys([original])[0])
