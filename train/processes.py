"""The device that this process trains on, and its partners under `torchrun`."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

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

    def wrap(self, task: nn.Module) -> nn.Module:
        """Make the task's gradients the mean over all processes."""
        if self.share.of == 1:
            return task
        return DistributedDataParallel(task, find_unused_parameters=True)

    def broadcast(self, number: float) -> float:
        """The leader's value of a number on which all must agree."""
        if self.share.of == 1:
            return number
        tensor = torch.tensor(number, dtype=torch.float64, device=self.device)
        distributed.broadcast(tensor, 0)
        return tensor.item()

    def autocast(self, model: Model) -> Any:
        """bf16 arithmetic where the hardware has it. Short of AMX, the core's fp32 is as fast."""
        if self.device.type == "cuda":
            wanted = torch.cuda.is_bf16_supported(False)
        elif model.trains_in_core:
            wanted = "amx_bf16" in processor_flags()
        else:
            wanted = processor_has_bf16()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=wanted)


@contextmanager
def training_process(device: str) -> Iterator[Process]:
    """Join the other processes, if `torchrun` started any, for the length of the block."""
    _keep_freed_memory()
    share = Share(int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1)))
    device = resolve_device(device)
    if share.of == 1:
        yield Process(torch.device(device), Share())
        return
    if device != "cpu":
        device = f"cuda:{os.environ.get('LOCAL_RANK', 0)}"
        torch.cuda.set_device(device)
    distributed.init_process_group("gloo" if device == "cpu" else "nccl")
    try:
        yield Process(torch.device(device), share)
    finally:
        distributed.destroy_process_group()


def _keep_freed_memory() -> None:
    """Stop glibc from returning every activation to the system, and faulting it in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_TRIM_THRESHOLD, 2**30)
        libc.mallopt(_MMAP_THRESHOLD, 2**25)
