"""Evaluation by torch: the fp32 reference, bf16 on processors that have it, and CUDA."""

import threading

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from alphago.networks.architectures import build_network
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.network import as_tensor
from alphago.networks.planes import Planes
from alphago.networks.residual import Residual
from alphago.networks.weights import Weights

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


class TorchEvaluator(Evaluator):
    """A network on the CPU, on the calling thread alone."""

    batch = 16

    def __init__(self, weights: Weights, device: str, precision: str) -> None:
        with torch.random.fork_rng(devices=[]):
            network = build_network(weights.description, weights.tensors)
        if isinstance(network, Residual):
            network.fold()
        self._device = torch.device(device)
        self._network = network.to(self._device, _DTYPES[precision]).eval()
        self.path = f"{precision} torch on {device}"

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        with torch.inference_mode():
            outputs = self._run(as_tensor(planes), torch.from_numpy(komi))
        logits, values, ownership = (np.ascontiguousarray(output.numpy()) for output in outputs)
        return Evaluation(logits, np.tanh(values), ownership)

    def _run(self, planes: Tensor, komi: Tensor) -> list[Tensor]:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            return list(self._network(planes, komi))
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

    def _run(self, planes: Tensor, komi: Tensor) -> list[Tensor]:
        if not hasattr(self._thread, "stream"):
            self._thread.stream = torch.cuda.Stream(self._device)  # type: ignore[no-untyped-call]
        with torch.cuda.stream(self._thread.stream):
            inputs = [x.pin_memory().to(self._device, non_blocking=True) for x in (planes, komi)]
            outputs = [
                torch.empty(output.shape, pin_memory=True).copy_(output, non_blocking=True)
                for output in self._network(*inputs)
            ]
        self._thread.stream.synchronize()
        return outputs
