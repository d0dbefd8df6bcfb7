import threading

import numpy as np
import pytest
import torch

from alphago.core import has_kernels, layer_forward
from alphago.networks import core_trunk, residual
from alphago.networks.core_trunk import CoreTrunk
from alphago.networks.network import build_network
from alphago.networks.weights import Description

pytestmark = pytest.mark.skipif(not has_kernels(), reason="the core's layer needs AVX2 or NEON")


@pytest.fixture(params=[1, 3])
def threads(request):
    before = torch.get_num_threads()
    torch.set_num_threads(request.param)
    yield request.param
    torch.set_num_threads(before)


def answer_and_gradients(positions, size, blocks, channels):
    torch.manual_seed(size)
    network = build_network(Description("residual", size, blocks, channels))
    for parameter in network.parameters():
        parameter.data += 0.02 * torch.randn_like(parameter)
    outputs = network.trunk(torch.rand(positions, 48, size, size))
    weights = [torch.randn(output.shape) for output in outputs]
    parameters = [*network.stem.parameters(), *network.blocks.parameters()]
    return [*outputs, *torch.autograd.grad(outputs, parameters, weights)]


@pytest.mark.parametrize(
    "shape",
    [(1, 2, 1, 16), (70, 4, 2, 32), (2, 7, 5, 16), (23, 9, 2, 32), (2, 13, 2, 80), (3, 19, 2, 48)],
)
@pytest.mark.parametrize(("in_bf16", "tolerance"), [(False, 0.005), (True, 0.05)])
@pytest.mark.usefixtures("threads")
def test_the_cores_trunk_and_its_gradients_are_torchs(shape, in_bf16, tolerance, monkeypatch):
    """Rounding tips a ReLU now and then, which is most of the error in fp32."""
    monkeypatch.setattr(CoreTrunk, "in_bf16", in_bf16)
    ours = answer_and_gradients(*shape)
    monkeypatch.setattr(residual, "core_computes", lambda _: False)
    plain = answer_and_gradients(*shape)
    assert type(ours[0].grad_fn).__name__ == "CoreTrunkBackward" != type(plain[0].grad_fn).__name__
    assert (ours[0] - plain[0]).abs().max() < 1e-4 * plain[0].abs().max()
    for got, wanted in zip(ours, plain, strict=True):
        assert (got - wanted).norm() < tolerance * wanted.norm()


@pytest.mark.parametrize("shape", [(5, 2, 1, 32), (5, 9, 2, 80), (2, 19, 1, 112)])
def test_avx512_gives_the_very_gradients_of_avx2(shape, with_and_without_avx512, monkeypatch):
    monkeypatch.setattr(CoreTrunk, "in_bf16", False)
    wide, narrow = with_and_without_avx512(lambda: answer_and_gradients(*shape))
    assert all(map(torch.equal, wide, narrow))


@pytest.mark.parametrize("layer", ["layer_forward", "layer_backward"])
def test_the_layers_get_torchs_threads_and_give_them_back(layer, threads, monkeypatch):
    compute, rows, torchs = getattr(core_trunk, layer), set(), set()

    def watched(boards, *rest):
        rows.add(len(boards))
        if threading.current_thread() is threading.main_thread():
            torchs.add(torch.get_num_threads())
        return compute(boards, *rest)

    monkeypatch.setattr(core_trunk, layer, watched)
    answer_and_gradients(6, 5, 1, 16)
    assert rows == {6 // threads}
    assert torchs == {1}
    assert torch.get_num_threads() == threads


def test_a_nan_comes_through_the_relu():
    network = build_network(Description("residual", 5, 1, 16))
    assert network.trunk(torch.full((1, 48, 5, 5), torch.nan))[0].isnan().all()


def test_arrays_that_do_not_fit_are_refused():
    boards, bias = np.zeros((2, 9, 9, 16), np.float32), np.zeros((2, 16), np.float32)
    with pytest.raises(ValueError, match="do not fit"):
        layer_forward(boards, np.zeros((36, 16, 16), np.float32), bias, None, boards.copy())
