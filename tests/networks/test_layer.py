import numpy as np
import pytest
import torch

from alphago.core import layer_forward, processor_has_avx2
from alphago.networks.layer import fastest_layer, torch_layer

pytestmark = pytest.mark.skipif(not processor_has_avx2(), reason="the core's layer needs AVX2")


@pytest.fixture(params=[1, 3])
def threads(request):
    before = torch.get_num_threads()
    torch.set_num_threads(request.param)
    yield
    torch.set_num_threads(before)


def answer_and_gradients(layer, arguments, weights):
    arguments = [x if x is None else x.clone().requires_grad_() for x in arguments]
    out = layer(*arguments)
    return [out, *torch.autograd.grad(out, [x for x in arguments if x is not None], weights)]


@pytest.mark.parametrize(
    ("positions", "size", "inputs", "outputs"),
    [
        (1, 2, 16, 16),
        (70, 4, 16, 32),
        (2, 7, 48, 16),
        (23, 9, 32, 32),
        (5, 13, 16, 80),
        (4, 19, 64, 48),
    ],
)
@pytest.mark.parametrize("is_plain", [True, False])
@pytest.mark.usefixtures("threads")
def test_the_cores_layer_and_its_gradients_are_torchs(positions, size, inputs, outputs, is_plain):
    torch.manual_seed(size)
    weights = torch.randn(positions, outputs, size, size)
    arguments = [
        torch.randn(positions, inputs, size, size),
        torch.randn(outputs, inputs, 3, 3) / (9 * inputs) ** 0.5,
        torch.randn(outputs) if is_plain else torch.randn(positions, outputs),
        None if is_plain else torch.randn_like(weights),
    ]
    away_from_the_kink = (torch_layer(*arguments) > 1e-3) | (fastest_layer(*arguments) == 0)
    weights *= away_from_the_kink
    ours = answer_and_gradients(fastest_layer, arguments, weights)
    assert type(ours[0].grad_fn).__name__ == "CoreLayerBackward"
    for got, wanted in zip(
        ours, answer_and_gradients(torch_layer, arguments, weights), strict=True
    ):
        assert (got - wanted).abs().max() < 1e-4 * wanted.abs().max()


@pytest.mark.parametrize(("size", "inputs", "outputs"), [(2, 16, 32), (9, 48, 80), (19, 112, 48)])
def test_avx512_gives_the_very_gradients_of_avx2(size, inputs, outputs, with_and_without_avx512):
    torch.manual_seed(size)
    shortcut, weights = torch.randn(2, 5, outputs, size, size)
    features, filters = torch.randn(5, inputs, size, size), torch.randn(outputs, inputs, 3, 3)
    arguments = [features, filters, torch.randn(outputs), shortcut]
    wide, narrow = with_and_without_avx512(
        lambda: answer_and_gradients(fastest_layer, arguments, weights)
    )
    assert all(map(torch.equal, wide, narrow))


def test_a_nan_comes_through_the_relu():
    features = torch.full((1, 16, 5, 5), torch.nan)
    assert fastest_layer(features, torch.ones(16, 16, 3, 3), torch.zeros(16), None).isnan().all()


def test_arrays_that_do_not_fit_are_refused():
    boards, bias = np.zeros((2, 9, 9, 16), np.float32), np.zeros((2, 16), np.float32)
    with pytest.raises(ValueError, match="do not fit"):
        layer_forward(boards, np.zeros((36, 16, 16), np.float32), bias, None, boards.copy())
