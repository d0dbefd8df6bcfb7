"""ReLU(filters * features + bias + shortcut): the layer in which training spends its time.

In fp32 on a processor with AVX2 the core computes it and its gradients, by Winograd's method,
with a third of the multiplications. Anywhere else torch does.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import conv2d

from alphago.core import layer_backward, layer_forward, processor_has_avx2, winograd_taps

T = TypeVar("T")


def torch_layer(features: Tensor, filters: Tensor, bias: Tensor, shortcut: Tensor | None) -> Tensor:
    """Features are [N, channels, size, size]. The bias is [channels], or [N, channels]."""
    if bias.ndim == 1:
        total = conv2d(features, filters, bias, padding=1)
    else:
        total = conv2d(features, filters, padding=1).add_(bias[:, :, None, None])
    return (total if shortcut is None else total.add_(shortcut)).relu_()


def fastest_layer(
    features: Tensor, filters: Tensor, bias: Tensor, shortcut: Tensor | None
) -> Tensor:
    """The same function as `torch_layer`, within rounding."""
    is_fp32 = features.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    if not (features.is_cpu and is_fp32 and processor_has_avx2()):
        return torch_layer(features, filters, bias, shortcut)
    out: Tensor = CoreLayer.apply(  # type: ignore[no-untyped-call]
        features, filters, bias.expand(len(features), -1), shortcut
    )
    return out


class CoreLayer(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, features: Tensor, filters: Tensor, bias: Tensor, shortcut: Tensor | None
    ) -> Tensor:
        boards, biases = _boards(features), bias.detach().contiguous().numpy()
        added = None if shortcut is None else _boards(shortcut)
        transformed = _transformed(filters.permute(2, 3, 1, 0), features.shape[-1])
        out = _empty_boards(features, len(filters))
        filled = _boards(out)

        def run(rows: slice) -> None:
            part = None if added is None else added[rows]
            layer_forward(boards[rows], transformed, biases[rows], part, filled[rows])

        _on_all_threads(run, len(features))
        ctx.save_for_backward(features, filters, out)
        return out

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        features, filters, out = ctx.saved_tensors
        size, (outputs, inputs) = features.shape[-1], filters.shape[:2]
        turned = _transformed(filters.flip(2, 3).permute(2, 3, 0, 1), size)
        of_sum, of_bias = _empty_boards(out, outputs), out.new_empty(len(out), outputs)
        of_features = _empty_boards(features, inputs) if ctx.needs_input_grad[0] else None
        boards, outs, of_out, sums = (_boards(x) for x in (features, out, gradients[0], of_sum))
        biases, earlier = of_bias.numpy(), None if of_features is None else _boards(of_features)

        def run(rows: slice) -> Tensor:
            part = None if earlier is None else earlier[rows]
            given = boards[rows], outs[rows], turned, of_out[rows]
            of_turned = torch.from_numpy(layer_backward(*given, sums[rows], biases[rows], part))
            return of_turned.flatten(1)

        of_taps = torch.stack([_taps(size).T @ x for x in _on_all_threads(run, len(out))]).sum(0)
        of_filters = of_taps.view(3, 3, outputs, inputs).permute(2, 3, 0, 1).flip(2, 3)
        return of_features, of_filters, of_bias, of_sum if ctx.needs_input_grad[3] else None


def _boards(features: Tensor) -> NDArray[np.float32]:
    """[N, size, size, channels]. It is a view, if the features are in channels-last order."""
    return features.detach().permute(0, 2, 3, 1).contiguous().numpy()


def _empty_boards(like: Tensor, channels: int) -> Tensor:
    shape = len(like), channels, *like.shape[2:]
    return torch.empty(shape, memory_format=torch.channels_last)


@cache
def _taps(size: int) -> Tensor:
    return torch.from_numpy(winograd_taps(size))


def _transformed(filters: Tensor, size: int) -> NDArray[np.float32]:
    """G g Gᵀ: from [3, 3, read, written] to [products, read, written]."""
    return (_taps(size) @ filters.detach().reshape(9, -1)).view(-1, *filters.shape[2:]).numpy()


@cache
def _other_threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="layer")


def _on_all_threads(work: Callable[[slice], T], positions: int) -> list[T]:
    """Share the positions among as many threads as torch may use."""
    threads = max(min(torch.get_num_threads(), positions), 1)
    parts = [
        slice(positions * i // threads, positions * (i + 1) // threads) for i in range(threads)
    ]
    others = [_other_threads().submit(work, part) for part in parts[1:]]
    return [work(parts[0]), *(other.result() for other in others)]
