"""Choosing, at run time, the fastest way that this machine has to evaluate a network."""

from threading import Lock
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from alphago.core import ResidualNetwork, has_kernels
from alphago.errors import AlphaGoError
from alphago.networks.devices import STAND_IN, processor_has_bf16, resolve_device
from alphago.networks.evaluator import Evaluation, Evaluator
from alphago.networks.folding import fold
from alphago.networks.leaf_queue import Queued, queue_of
from alphago.networks.planes import Planes
from alphago.networks.stand_in import StandIn
from alphago.networks.weights import Description, Weights, digest_of
from alphago.run.config import DeviceOptions

_AUTO = DeviceOptions()
_opened: WeakValueDictionary[object, Evaluator] = WeakValueDictionary()
_opening = Lock()


class CoreEvaluator(Evaluator):
    """The core's own kernel. It needs no torch, and is as fast on one position as on many."""

    path = "int16 Winograd in the core"

    @staticmethod
    def runs(description: Description) -> bool:
        """Whether the kernel knows this network, on this processor. Torch runs all the others."""
        return description.architecture == "residual" and has_kernels()

    def __init__(self, weights: Weights, size: int) -> None:
        try:
            self._network = ResidualNetwork(size, fold(weights.tensors))
        except (ValueError, KeyError) as error:
            raise AlphaGoError(f"cannot use precision=int16 with these weights: {error}") from None

    def __call__(self, planes: Planes, komi: NDArray[np.float32]) -> Evaluation:
        return Evaluation(**self._network.evaluate(planes, komi))


def open_evaluator(weights: Weights, size: int, options: DeviceOptions = _AUTO) -> Evaluator:
    """An evaluator for one board size, which on a CPU keeps one thread busy for each caller.

    Raises AlphaGoError if the network cannot play that size, or the machine lacks what was named.
    """
    description = weights.description
    if not description.plays(size):
        raise AlphaGoError(
            f"a `{description.architecture}` network plays only on the board that it was trained "
            f"on, {description.size}×{description.size}, and not on {size}×{size}"
        )
    device, precision = options.device, str(options.precision)
    device = "cpu" if precision == "int16" and device == "auto" else resolve_device(device)
    if precision == "auto":
        precision = _best_precision(device, description)
    if precision == "int16":
        if device != "cpu" or not CoreEvaluator.runs(description):
            raise AlphaGoError(
                "precision=int16 is for `residual` networks on a CPU with AVX2 or NEON"
            )
        return CoreEvaluator(weights, size)
    if device != "cpu":
        return _on_gpu(weights, size, device, precision, options.gpu_batch)

    from alphago.networks.torch_backend import TorchEvaluator

    return TorchEvaluator(weights, precision)


def _on_gpu(weights: Weights, size: int, device: str, precision: str, batch: int) -> Evaluator:
    """All who open the same weights get the same evaluator, so that their leaves share batches."""
    key = weights.description, digest_of(weights.tensors), size, device, precision, batch
    with _opening:
        if not (evaluator := _opened.get(key)):
            network: Evaluator
            if device == STAND_IN:
                network = StandIn(size, batch)
            else:
                from alphago.networks.torch_backend import DeviceEvaluator

                network = DeviceEvaluator(weights, size, device, precision, batch)
            evaluator = _opened[key] = Queued(network, queue_of(device))
        return evaluator


def _best_precision(device: str, description: Description) -> str:
    if device != "cpu":
        return "fp16"
    if CoreEvaluator.runs(description):
        return "int16"
    return "bf16" if processor_has_bf16() else "fp32"
