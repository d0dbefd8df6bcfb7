"""Evaluation by torch: the fp32 reference, bf16 on processors that have it, and CUDA."""

import threading

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.network import Outputs, as_tensor, build_network
from alphago.networks.planes import Planes
from alphago.networks.weights import Weights

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


class TorchEvaluator(Evaluator):
    """A network on the CPU, on the calling thread alone."""

    batch = 16

    def __init__(self, weights: Weights, device: str, precision: str) -> None:
        with torch.random.fork_rng(devices=[]):
            network = build_network(weights.description, weights.tensors)
        network.fold()
        self._device = torch.device(device)
        self._network = network.to(self._device, _DTYPES[precision]).eval()
        self.path = f"{precision} torch on {device}"

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        with torch.inference_mode():
            outputs = self._run(as_tensor(planes), torch.from_numpy(komi))
        points = planes[0].size
        arrays = {name: np.ascontiguousarray(output.numpy()) for name, output in outputs.items()}
        return Evaluation(
            arrays.get("policy", np.zeros((len(komi), points + 1), np.float32)),
            np.tanh(arrays.get("value", np.zeros_like(komi))),
            arrays.get("ownership", np.zeros((len(komi), points), np.float32)),
        )

    def _forward(self, planes: Tensor, komi: Tensor) -> Outputs:
        return {name: x for name, x in self._network(planes, komi).items() if name != "trunk"}

    def _run(self, planes: Tensor, komi: Tensor) -> Outputs:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            return self._forward(planes, komi)
        finally:
            torch.set_num_threads(threads)


class CudaEvaluator(TorchEvaluator):
    """Each calling thread has its own stream, so one encodes while another's batch is computed."""

    batch = 64
    is_on_gpu = True

    def __init__(self, weights: Weights, device: str, precision: str) -> None:
        super().__init__(weights, device, precision)
        torch.cuda.synchronize(self._device)
        self._thread = threading.local()

    def _run(self, planes: Tensor, komi: Tensor) -> Outputs:
        if not hasattr(self._thread, "stream"):
            self._thread.stream = torch.cuda.Stream(self._device)  # type: ignore[no-untyped-call]
        with torch.cuda.stream(self._thread.stream):
            inputs = [x.pin_memory().to(self._device, non_blocking=True) for x in (planes, komi)]
            outputs = {
                name: torch.empty(output.shape, pin_memory=True).copy_(output, non_blocking=True)
                for name, output in self._forward(*inputs).items()
            }
        self._thread.stream.synchronize()
        return outputs
