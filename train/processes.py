"""The device that this process trains on, and its partners under `torchrun`."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import torch
from torch import Tensor, distributed

from alphago.errors import AlphaGoError
from alphago.networks.devices import processor_flags, processor_has_bf16, resolve_device
from alphago.networks.network import Model
from alphago.train.task import Share

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


@dataclass(frozen=True)
class Process:
    """One of the processes that train a stage. Only the leader writes and reports."""

    device: torch.device
    share: Share

    @property
    def leads(self) -> bool:
        return self.share.rank == 0

    def average(self, tensor: Tensor) -> None:
        """Replace a tensor by its mean over all processes."""
        if self.share.of > 1:
            distributed.all_reduce(tensor.div_(self.share.of))

    def broadcast(self, number: float) -> float:
        """The leader's value of a number on which all must agree. No GPU is waited for."""
        if self.share.of == 1:
            return number
        tensor = torch.tensor(number, dtype=torch.float64)
        distributed.broadcast(tensor, 0)
        return tensor.item()

    def autocast(self, model: Model) -> Any:
        """bf16 arithmetic where the hardware has it. Short of AMX, the core is quicker."""
        if self.device.type == "cuda":
            wanted = torch.cuda.get_device_capability(self.device) >= (8, 0)
        elif self.device.type != "cpu":
            return nullcontext()
        else:
            wanted = (
                "amx_bf16" in processor_flags() if model.trains_in_core else processor_has_bf16()
            )
        return torch.autocast(self.device.type, torch.bfloat16, wanted, cache_enabled=False)


@contextmanager
def training_process(device: str) -> Iterator[Process]:
    """Join the other processes, if `torchrun` started any, for the length of the block."""
    _keep_freed_memory()
    share = Share(int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1)))
    there = torch.device(resolve_device(device))
    if there.type == "cuda":
        torch.cuda.set_device(there)
        torch.backends.cudnn.benchmark = True
    if share.of == 1:
        yield Process(there, share)
        return
    if there.type != "cpu" and device not in ("auto", "cuda"):
        raise AlphaGoError(f"under torchrun each process needs a GPU of its own, and not {device}")
    backend = "gloo" if there.type == "cpu" else "cpu:gloo,cuda:nccl"
    distributed.init_process_group(
        backend, timeout=timedelta(days=1)
    )  # The leader may play a match.
    try:
        yield Process(there, share)
    finally:
        distributed.destroy_process_group()


def _keep_freed_memory() -> None:
    """Stop glibc from returning every activation to the system, and faulting it in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_TRIM_THRESHOLD, 2**30)
        libc.mallopt(_MMAP_THRESHOLD, 2**25)
