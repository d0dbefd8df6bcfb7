"""Whatever Python hands the core, the answer is a result or an error, and never a crash."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alphago import core

SIZES = st.integers(-1, 21)
NUMBERS = st.floats(width=32)
COUNTS = st.integers(-3, 40)


def arrays(elements, dtype, **lengths):
    return st.lists(elements, **lengths).map(lambda values: np.array(values, dtype))


@st.composite
def positions(draw):
    position = core.Position(draw(st.sampled_from([2, 3, 4, 5, 9, 19])), draw(NUMBERS))
    for seed in range(draw(st.integers(0, 60))):
        position.play(position.random_move(seed + draw(st.integers(0, 3))), position.to_play)
    return position


@given(SIZES, st.lists(st.tuples(st.booleans(), st.integers(-3, 30), st.integers(-2, 2))))
def test_a_refused_move_changes_nothing(size, moves):
    with suppress(ValueError):
        position = core.Position(size)
        for is_set_up, point, colour in moves:
            before = position.hash, position.moves
            try:
                (position.place if is_set_up else position.play)(point, colour)
            except ValueError:
                assert (position.hash, position.moves) == before
        assert abs(position.score()) <= size**2


@given(
    SIZES,
    arrays(st.integers(-30, 30), np.int16),
    st.integers(-(2**63), 2**63 - 1) | COUNTS,
    COUNTS,
    COUNTS,
)
def test_replay_stays_inside_its_arrays(size, actions, start, setup, ply):
    where = np.array([start], np.int64), np.array([setup], np.int32), np.array([ply], np.int32)
    with suppress(ValueError):
        [position] = core.replay(size, actions, *where, np.zeros(1, np.float32))
        assert position.moves == ply


KEYS = st.integers(0, 2**64 - 1) | st.builds(
    lambda f, p: f << 56 | p, st.integers(0, 11), st.integers(0, 2**44)
)


@given(st.lists(st.tuples(KEYS, NUMBERS), max_size=8), positions())
def test_any_pattern_weights_give_legal_rollouts(pairs, position):
    keys, weights = (
        np.array([k for k, _ in pairs], np.uint64),
        np.array([w for _, w in pairs], np.float32),
    )
    position.komi = 0
    with suppress(ValueError):
        policy = core.RolloutPolicy(core.PatternPolicy(keys, weights))
        assert np.abs(core.play_out(policy, [position], 2, 0)).max() <= position.size**2


SETTINGS = st.fixed_dictionaries(
    {
        "selection": st.builds(core.Puct, NUMBERS, NUMBERS)
        | st.builds(core.Ucb1, NUMBERS, NUMBERS),
        "mix": st.sampled_from([0, 0.5, 1]),
        "beta": st.just(1) | NUMBERS,
        "network_priors": st.booleans(),
        "ladders": st.booleans(),
        "max_bytes": st.integers(0, 10**5),
    }
    | dict.fromkeys(["n_vl", "n_thr"], COUNTS)
    | dict.fromkeys(["replies", "lcb", "score_utility"], NUMBERS)
)
STEPS = st.sampled_from(["plan", "gather", "gather", "answer", "answer", "abandon", "advance"])


@given(
    positions(), SETTINGS, st.booleans(), st.lists(st.tuples(STEPS, COUNTS, NUMBERS), max_size=30)
)
def test_a_tree_survives_any_order_of_calls(position, settings, remote, steps):
    rollout = core.RolloutPolicy(
        core.PatternPolicy(np.empty(0, np.uint64), np.empty(0, np.float32))
    )
    with suppress(ValueError):
        tree = core.Tree(position, core.SearchSettings(**settings), None, rollout)
        batch = core.Batch(remote)
        tree.plan(30)
        for step, count, number in steps:
            rows, width = len(batch.komi()), position.size**2 + 1
            answer = [
                np.full(shape, number, np.float32)
                for shape in [(rows, width), rows, rows, *[len(batch.lines())] * 2]
            ]
            function, *arguments = {
                "plan": (tree.plan, count, 0.25 * (count % 2), count % 3 * count, number),
                "gather": (batch.gather, [tree], count),
                "answer": (batch.answer, *answer),
                "abandon": (batch.abandon,),
                "advance": (tree.advance, count if count % 2 else tree.best_move()),
            }[step]
            with suppress(ValueError):
                function(*arguments)
            assert -1 <= tree.best_move() < position.size**2
            assert len(tree.policy_target()) == width
            assert sum(move.visits for move in tree.report(5).moves) <= tree.report().visits


@pytest.mark.skipif(not core.has_kernels(), reason="the kernel needs AVX2")
@given(positions(), st.sampled_from([16, 32, 64]), st.integers(0, 30))
def test_the_kernel_takes_any_board_and_refuses_misshapen_weights(position, channels, spoiled):
    fan_ins = {"stem": 48 * 9, "blocks.0.first": channels * 9, "blocks.0.second": channels * 9}
    shapes = {name: (channels, inputs) for name, inputs in fan_ins.items()}
    shapes |= {"blocks.0.pooling": (channels, 2 * channels), "points": (2, channels)}
    shapes |= {"hidden": (5, 2 * channels + 2), "verdict": (2, 5)}
    random, tensors = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        tensors[f"{name}.weight"] = random.normal(0, 0.05, shape).astype(np.float32)
        tensors[f"{name}.bias"] = np.zeros(shape[0], np.float32)
    if spoiled < len(tensors):
        name = list(tensors)[spoiled]
        with pytest.raises(ValueError, match=r"shape|multiple"):
            core.ResidualNetwork(position.size, tensors | {name: tensors[name][1:]})
    else:
        planes, _ = core.encode([position], np.zeros(1, np.uint8))
        outputs = core.ResidualNetwork(position.size, tensors).evaluate(
            planes, np.zeros(1, np.float32)
        )
        assert all(np.isfinite(output).all() for output in outputs.values())


@pytest.mark.skipif(not core.has_kernels(), reason="the layer needs AVX2")
@given(st.integers(2, 19), st.integers(0, 9), st.sampled_from([16, 32]), st.integers(0, 40))
def test_a_layer_fills_its_arrays_or_refuses_them(size, count, channels, misshapen):
    taps = core.winograd_taps(size)
    boards = [count, size, size, channels]
    shapes = [[*boards] for _ in range(4)] + [[count, channels] for _ in range(2)]
    shapes.append([len(taps), channels, channels])
    places = [(shape, axis) for shape in shapes for axis in range(len(shape))]
    if misshapen < len(places):
        shape, axis = places[misshapen]
        shape[axis] += 1
    ones, out, of_out, of_ones, bias, of_bias, filters = (np.ones(s, np.float32) for s in shapes)
    filters[: len(taps)] *= taps[:, 4, None, None]  # Only the middle tap.

    def both_passes():
        core.layer_forward(ones, filters, bias, ones, out)
        core.layer_backward(ones, filters, of_out, of_ones, True, bias, of_bias, False)

    if misshapen < len(places):
        with pytest.raises(ValueError, match=r"fit|16|size"):
            both_passes()
    else:
        both_passes()
        assert np.allclose(out, channels + 2, rtol=1e-4)
        assert np.allclose(of_ones, channels + 2, rtol=1e-4)
        assert np.allclose(of_bias, (channels + 2) * size**2, rtol=1e-4)
