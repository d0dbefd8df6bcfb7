"""One update of a task's weights, in which the host never waits for the device.

On CUDA its two halves, the gradients and the optimisers, are each replayed as one graph. Between
them the processes of `torchrun` average the gradients.
"""

import math

import torch
from torch import Tensor
from torch.optim import Optimizer

from alphago.networks.graphs import Captured, Stream
from alphago.networks.heads import Arrays, Batch
from alphago.train.processes import Process
from alphago.train.task import Task, as_tensors


class Step:
    """Call it within `stream.current`."""

    def __init__(
        self, task: Task, optimizers: list[Optimizer], process: Process, stream: Stream
    ) -> None:
        self._task, self._optimizers, self._process, self._stream = (
            task,
            optimizers,
            process,
            stream,
        )
        self._rate = torch.zeros((), device=process.device)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = self._rate
        sizes = [parameter.numel() for parameter in task.parameters()]
        self._gradients = torch.zeros(sum(sizes), device=process.device)
        for parameter, part in zip(
            task.parameters(), torch.split(self._gradients, sizes), strict=True
        ):
            parameter.grad = part.as_strided(parameter.shape, parameter.stride())
        self._batch: Batch = {}
        self._differentiate = Captured(self._accumulate, process.device)
        self._update = Captured(self._descend, process.device)
        self.names: list[str] = []
        """Of the figures that a call returns."""

    def __call__(self, arrays: Arrays, rate: float) -> Tensor:
        """Take the step, and return its figures, which are still on the device."""
        kept = self._batch if self._task.has_fixed_shapes and not self._rate.is_cpu else {}
        self._batch = {n: self._stream.send(x, kept.get(n)) for n, x in as_tensors(arrays).items()}
        self._rate.fill_(rate)
        figures = self._differentiate() if self._task.has_fixed_shapes else self._accumulate()
        self._process.average(self._gradients)
        return torch.cat([figures, self._update()])

    def _accumulate(self) -> Tensor:
        self._gradients.zero_()
        rows = max(len(tensor) for tensor in self._batch.values())
        pieces, totals = math.ceil(rows / self._task.micro_batch), []
        for piece in range(pieces):
            part = {name: x.tensor_split(pieces)[piece] for name, x in self._batch.items()}
            weight = max(len(tensor) for tensor in part.values()) / rows
            with self._process.autocast(self._task.model):
                figures = self._task(part)
            (figures["loss"] * weight).backward()
            totals.append(torch.stack([x.detach().float() for x in figures.values()]) * weight)
        self.names = [*figures, "gradient_norm"]
        return torch.stack(totals).sum(0)

    def _descend(self) -> Tensor:
        for optimizer in self._optimizers:
            optimizer.step()
        return self._gradients.square().sum(0, keepdim=True).sqrt()
