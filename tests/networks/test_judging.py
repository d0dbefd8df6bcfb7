"""The head that gives a lead, its spread and the value."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from devices import on

from alphago.core import Position, encode
from alphago.networks.backends import open_evaluator
from alphago.networks.heads import Score, Value
from alphago.networks.judging import Judge
from alphago.networks.network import as_tensor, build_network
from alphago.networks.weights import Description

WITHOUT_SCORE = Description("residual", 9, 2, 32, has_policy=True, has_value=True)
WITH_SCORE = replace(WITHOUT_SCORE, has_score=True)


def shaken(description):
    torch.manual_seed(0)
    network = build_network(description)
    for parameter in network.parameters():
        parameter.data += 0.02 * torch.randn_like(parameter)
    return network


@pytest.fixture(scope="module")
def inputs():
    positions = [Position(9, 7.5)]
    for ply in range(40):
        positions.append(position := positions[-1].copy())
        position.play(position.random_move(ply), position.to_play)
    return encode(positions, np.zeros(len(positions), np.uint8))


def outputs(network, inputs):
    return network(as_tensor(inputs[0]), torch.from_numpy(inputs[1]))


def test_an_untrained_head_counts_and_a_larger_lead_is_always_better():
    komi = torch.tensor([-100.0, -7, 0, 7, 50, 100])
    judged = Judge(8)(torch.ones(6, 8), torch.full((6, 81), 0.5).atanh(), komi - 40.5)
    assert judged["score"].tolist() == pytest.approx(komi.tolist(), abs=1e-3)
    assert judged["value"].diff().min() > 0.1


def test_the_score_loss_is_least_at_the_true_mean_and_a_fitting_spread():
    leads = 10 + 4 * torch.randn(2000, generator=torch.Generator().manual_seed(0))

    def loss(mean, spread):
        guess = {"score": torch.full((2000,), mean), "spread": torch.full((2000,), spread)}
        return Score().loss(guess, {"lead": leads})

    assert loss(10.0, 4.0) < min(loss(8.0, 4.0), loss(12.0, 4.0), loss(10.0, 1.0), loss(10.0, 12.0))


def test_a_unit_that_no_position_wakes_is_counted_dead_and_can_return():
    judge = Judge(8)
    judge.hidden.bias.data[:16], judge.hidden.bias.data[16:] = -50, 50
    judge.out.weight.data += 0.001
    judged = judge(torch.rand(6, 8), torch.zeros(6, 81), torch.zeros(6))
    assert Value().measures(judged, {})["dead_units"] == 0.25
    judged["value"].sum().backward()
    assert judge.hidden.bias.grad.all()


def test_the_kernel_judges_as_torch_does(inputs):
    network = shaken(WITH_SCORE)
    wanted, got = outputs(network, inputs), open_evaluator(network.weights(), 9, on("cpu"))(*inputs)
    assert got.leads == pytest.approx(wanted["score"].tolist(), abs=0.05)
    assert got.values == pytest.approx(wanted["value"].tanh().tolist(), abs=0.005)
    assert got.logits[:, -1] == pytest.approx(wanted["policy"][:, -1].tolist(), abs=0.01)


@pytest.mark.parametrize("precision", ["auto", "fp32"])
def test_weights_without_a_score_head_take_their_lead_from_ownership(inputs, precision):
    answer = open_evaluator(shaken(WITHOUT_SCORE).weights(), 9, on("cpu", precision))(*inputs)
    assert answer.leads == pytest.approx(np.tanh(answer.ownership).sum(1) + inputs[1], abs=0.01)


@pytest.mark.parametrize("parent", [WITH_SCORE, WITHOUT_SCORE])
def test_a_grown_network_starts_with_its_parents_moves_and_owners(inputs, parent):
    small, large = shaken(parent), build_network(replace(WITH_SCORE, blocks=4, channels=48))
    large.inherit(small.weights().tensors)
    before, after = outputs(small, inputs), outputs(large, inputs)
    assert torch.allclose(before["policy"][:, :-1], after["policy"][:, :-1], atol=1e-3)
    assert torch.allclose(before["ownership"], after["ownership"], atol=1e-3)
