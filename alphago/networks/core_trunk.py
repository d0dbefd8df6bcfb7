"""The residual trunk and its gradients on a CPU, where training spends its time.

The core computes each layer by Winograd's method, with a third of the multiplications. The chain
rule is written out here, so that no board is copied, masked or added in a pass of its own.
"""

from collections.abc import Sequence
from functools import cache, reduce
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import linear, max_pool2d

from alphago.core import has_kernels, layer_backward, layer_forward, winograd_taps
from alphago.networks.threads import on_threads, torch_on_one_thread

Floats = NDArray[np.float32]


def core_computes(features: Tensor) -> bool:
    is_fp32 = features.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return features.is_cpu and is_fp32 and has_kernels()


class CoreTrunk(torch.autograd.Function):
    """From planes to the trunk [N, channels, size, size], and its pooled means and maxima.

    `weights` are the filters and bias of each layer, and then the weight and bias of each pooling.
    Layer 0 is the stem, and each two after it are a block. `pools` are the layers that are biased
    by the whole of their input.
    """

    in_bf16 = True
    """Whether the gradients' products may be rounded, far less than a batch's own noise."""

    @staticmethod
    def forward(
        ctx: Any, planes: Tensor, pools: Sequence[int], *weights: Tensor
    ) -> tuple[Tensor, Tensor]:
        layers, poolings = _in_pairs(weights, pools)
        boards, pooled = [planes.permute(0, 2, 3, 1).contiguous()], {}
        with torch_on_one_thread() as threads:
            for i, (filters, bias) in enumerate(layers):
                if i in pools:
                    pooled[i] = _pool(boards[i])
                    bias = bias + linear(pooled[i][0], *poolings[i])
                shortcut = boards[i - 1] if i and i % 2 == 0 else None
                boards.append(_forward(boards[i], filters, bias, shortcut, threads))
        top, places = _pool(boards[-1])
        ctx.save_for_backward(*weights)
        ctx.pools, ctx.boards, ctx.pooled, ctx.top = pools, boards, pooled, (top.clone(), places)
        return boards[-1].permute(0, 3, 1, 2), top

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        layers, poolings = _in_pairs(ctx.saved_tensors, ctx.pools)
        boards, (count, size) = ctx.boards, ctx.boards[-1].shape[:2]
        means, maxima = gradients[1].chunk(2, 1)
        of_trunk = gradients[0].permute(0, 2, 3, 1).add((means / size**2)[:, None, None])
        of_trunk = of_trunk.contiguous()
        torch.ops.aten.threshold_backward(of_trunk, boards[-1], 0, grad_input=of_trunk)
        of_bias = of_trunk.sum((1, 2))
        _add_at_maxima(of_trunk, of_bias, maxima, *ctx.top)

        of_inner, of_layers, of_poolings = torch.empty_like(of_trunk), [], []
        with torch_on_one_thread() as threads:
            for i, (filters, _) in reversed(list(enumerate(layers))):
                offset, is_first = boards[i].new_zeros(count, boards[i].shape[3]), i % 2 == 1
                if i in ctx.pools:
                    of_poolings += [of_bias.sum(0), of_bias.T @ ctx.pooled[i][0]]
                    means, maxima = (of_bias @ poolings[i][0]).chunk(2, 1)
                    offset = means / size**2
                given, filled = (
                    (of_inner, of_trunk) if is_first else (of_trunk, of_inner if i else None)
                )
                of_layers.append(of_bias.sum(0))
                of_filters, of_bias = _backward(
                    boards[i], filters, given, filled, is_first, offset, threads
                )
                of_layers.append(of_filters)
                if i in ctx.pools:
                    _add_at_maxima(of_trunk, of_bias, maxima, *ctx.pooled[i])
        del ctx.boards
        return None, None, *of_layers[::-1], *of_poolings[::-1]


def _in_pairs(
    weights: Sequence[Tensor], pools: Sequence[int]
) -> tuple[list[tuple[Tensor, Tensor]], dict[int, tuple[Tensor, Tensor]]]:
    pairs = list(zip(weights[::2], weights[1::2], strict=True))
    layers = len(pairs) - len(pools)
    return pairs[:layers], dict(zip(pools, pairs[layers:], strict=True))


def _pool(boards: Tensor) -> tuple[Tensor, Tensor]:
    """[N, 2 × channels] means and maxima, and [N, 1, channels] the points of the maxima."""
    maxima, places = max_pool2d(boards.permute(0, 3, 1, 2), boards.shape[1], return_indices=True)
    return torch.cat([boards.mean((1, 2)), maxima.flatten(1)], 1), places.flatten(1)[:, None]


def _add_at_maxima(
    of_boards: Tensor, of_bias: Tensor, of_maxima: Tensor, pooled: Tensor, places: Tensor
) -> None:
    passed = of_maxima * (pooled.chunk(2, 1)[1] > 0)
    of_boards.flatten(1, 2).scatter_add_(1, places, passed[:, None])
    of_bias += passed


def _forward(
    boards: Tensor, filters: Tensor, bias: Tensor, shortcut: Tensor | None, threads: int
) -> Tensor:
    """ReLU(filters * boards + bias + shortcut), for boards [N, size, size, channels]."""
    transformed = _transformed(filters.permute(2, 3, 1, 0), boards.shape[1])
    out = boards.new_empty(*boards.shape[:3], len(filters))
    read, written, biases = (
        boards.numpy(),
        out.numpy(),
        bias.detach().expand(len(out), -1).contiguous().numpy(),
    )

    def run(rows: slice) -> None:
        added = None if shortcut is None else shortcut.numpy()[rows]
        layer_forward(read[rows], transformed, biases[rows], added, written[rows])

    on_threads(threads, run, len(out))
    return out


def _backward(
    boards: Tensor,
    filters: Tensor,
    given: Tensor,
    filled: Tensor | None,
    adds: bool,
    offset: Tensor,
    threads: int,
) -> tuple[Tensor, Tensor]:
    """Fill the gradient of `boards`. Returns that of the filters, and its sum over each board."""
    size, of_bias = boards.shape[1], torch.empty_like(offset)
    turned = _transformed(filters.flip(2, 3).permute(2, 3, 0, 1), size)

    def run(rows: slice) -> Floats:
        inputs = boards.numpy()[rows], turned, given.numpy()[rows]
        outputs = None if filled is None else filled.numpy()[rows]
        sums = offset.numpy()[rows], of_bias.numpy()[rows]
        return layer_backward(*inputs, outputs, adds, *sums, CoreTrunk.in_bf16)

    of_turned = reduce(Tensor.add_, map(torch.from_numpy, on_threads(threads, run, len(boards))))
    of_taps = _taps(size).T @ of_turned.flatten(1)
    return of_taps.view(3, 3, *filters.shape[:2]).permute(2, 3, 0, 1).flip(2, 3), of_bias


@cache
def _taps(size: int) -> Tensor:
    return torch.from_numpy(winograd_taps(size))


def _transformed(filters: Tensor, size: int) -> Floats:
    """G g Gᵀ: from [3, 3, read, written] to [products, read, written]."""
    return (_taps(size) @ filters.detach().reshape(9, -1)).view(-1, *filters.shape[2:]).numpy()
