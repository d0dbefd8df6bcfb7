"""Evaluation by torch: on a CPU as it comes, and on a GPU in batches of a few fixed sizes."""

import weakref
from collections import defaultdict
from dataclasses import replace
from functools import partial
from queue import SimpleQueue

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.graphs import Captured, Stream
from alphago.networks.leaf_queue import BATCHES_UNDER_WAY
from alphago.networks.network import Network, Outputs, as_tensor, build_network
from alphago.networks.planes import Planes
from alphago.networks.threads import torch_on_one_thread
from alphago.networks.weights import Weights

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def _for_play(weights: Weights, precision: str) -> Network:
    with torch.random.fork_rng(devices=[]):
        network = build_network(weights.description, weights.tensors)
    network.fold()
    return network.to(_DTYPES[precision]).eval().requires_grad_(False)


def _pass(network: Network, planes: Tensor, komi: Tensor) -> Outputs:
    """The fields of an Evaluation, with zeros where the network has no head."""
    outputs, rows, points = network(planes, komi), len(komi), planes[0].numel()

    def output(name: str, *shape: int) -> Tensor:
        return outputs[name].contiguous() if name in outputs else komi.new_zeros(rows, *shape)

    counted = komi + (output("ownership").tanh().sum(1) if "ownership" in outputs else torch.nan)
    return {
        "leads": outputs.get("score", counted),
        "logits": output("policy", points + 1),
        "values": output("value").tanh(),
        "ownership": output("ownership", points),
    }


class TorchEvaluator(Evaluator):
    """A network on the CPU, on the calling thread alone."""

    batch = 16

    def __init__(self, weights: Weights, precision: str) -> None:
        self._network, self.path = _for_play(weights, precision), f"{precision} torch on cpu"

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        with torch_on_one_thread():
            outputs = _pass(self._network, as_tensor(planes), torch.from_numpy(komi))
        return Evaluation(**{name: output.numpy() for name, output in outputs.items()})


def batch_sizes(largest: int) -> list[int]:
    """The sizes that a batch is padded to, smallest first."""
    return sorted({max(largest // share, 1) for share in (32, 8, 4, 2, 1)})


class _Buffers:
    """What one batch at a time needs: a stream, memory on both sides, and a pass for each size."""

    def __init__(self, network: Network, size: int, device: torch.device, largest: int) -> None:
        self.stream = stream = Stream(device, "gpu_batch")
        with stream.current():
            inputs = torch.zeros(largest, size, size, dtype=torch.int64), torch.zeros(largest)
            self._staged = [stream.pinned(tensor) for tensor in inputs]
            self._inputs = [tensor.to(device, copy=True) for tensor in inputs]
        self._outputs: Outputs = {}
        self._passes = {
            rows: Captured(partial(_pass, network, *(x[:rows] for x in self._inputs)), device)
            for rows in batch_sizes(largest)
        }

    def evaluate(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        rows, stream, largest = len(komi), self.stream, max(self._passes)
        with stream.current():
            given = planes.view(np.int64), komi
            for array, staged, there in zip(given, self._staged, self._inputs, strict=True):
                staged.numpy()[:rows] = array
                stream.send(staged[:rows], there[:rows])
            outputs = self._passes[min(size for size in self._passes if size >= rows)]()
            self._outputs = self._outputs or {
                name: stream.pinned(torch.empty(largest, *x.shape[1:]))
                for name, x in outputs.items()
            }
            stream.fetch([(x[:rows], self._outputs[name][:rows]) for name, x in outputs.items()])
        return Evaluation(**{name: x.numpy()[:rows].copy() for name, x in self._outputs.items()})


_Installed = tuple[Network, SimpleQueue[_Buffers]]
_spare: dict[object, list[_Installed]] = defaultdict(list)
"""Training brings new weights of one shape again and again. They take over the old ones' graphs."""


class DeviceEvaluator(Evaluator):
    """A network on a GPU, for up to `batch` positions at once. A LeafQueue feeds it."""

    def __init__(
        self, weights: Weights, size: int, device: str, precision: str, batch: int
    ) -> None:
        self.batch, self.path = batch, f"{precision} torch on {device}"
        network, there = _for_play(weights, precision), torch.device(device)
        spare = _spare[replace(weights.description, step=0), size, device, precision, batch]
        with (stream := Stream(there, "network.channels")).current():
            if spare:
                installed, self._buffers = spare.pop()
                installed.load_state_dict(network.state_dict())
            else:
                installed, self._buffers = network.to(there), SimpleQueue()
                for _ in range(BATCHES_UNDER_WAY):
                    self._buffers.put(_Buffers(installed, size, there, batch))
            stream.finish()
        weakref.finalize(self, spare.append, (installed, self._buffers))

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        buffers = self._buffers.get()
        try:
            return buffers.evaluate(planes, komi)
        finally:
            self._buffers.put(buffers)
