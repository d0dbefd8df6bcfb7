"""Which device and which arithmetic this machine offers. Torch is loaded only to try a GPU."""

import ctypes
import os
import platform
import warnings
from functools import cache
from pathlib import Path

from alphago.console import say
from alphago.errors import AlphaGoError

STAND_IN = "stand-in"
"""A pretended GPU, for the bench and the tests. No configuration may name it."""


@cache
def resolve_device(device: str) -> str:
    """The device that this process is to use, by its full name, after trying it.

    A process that was given a GPU, by `torchrun` or by a pool, has its number in LOCAL_RANK.
    "auto" falls back to the CPU. A device that was named and fails raises AlphaGoError.
    """
    if device in ("cpu", STAND_IN):
        return device
    if device == "auto" and not _has_cuda_driver():
        return "cpu"
    name = f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if device in ("auto", "cuda") else device
    if (fault := _fault_of(name)) is None:
        return name
    if device != "auto":
        raise AlphaGoError(f"device={device} was asked for, but torch cannot use it: {fault}")
    say(f"Using the CPU, because torch cannot use the GPU: {fault}")
    return "cpu"


def gpus_for(device: str) -> list[int]:
    """The numbers of the GPUs that a job on this machine may fill. None for the CPU."""
    kind, _, number = resolve_device(device).partition(":")
    if kind != "cuda" or ":" in device or "LOCAL_RANK" in os.environ:
        return [] if kind == "cpu" else [int(number or 0)]
    import torch

    return list(range(torch.cuda.device_count()))


def _has_cuda_driver() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def _fault_of(device: str) -> str | None:
    """A GPU may be counted and yet be too old for this torch, or full, or behind an old driver."""
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(1, 8, 3, 3, dtype=torch.float16, device=device)
            torch.nn.functional.conv2d(ones, ones).item()
    except (RuntimeError, AssertionError) as error:
        return str(error).strip().partition("\n")[0]
    return None


@cache
def _processor_facts() -> dict[str, str]:
    path = Path("/proc/cpuinfo")
    lines = path.read_text().splitlines() if path.exists() else []
    return {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}


def processor_flags() -> set[str]:
    """The instruction sets that the processor reports, where the system tells."""
    facts = _processor_facts()
    return set(facts.get("flags", facts.get("Features", "")).split())


def processor_has_bf16() -> bool:
    return not processor_flags().isdisjoint({"avx512_bf16", "amx_bf16"})


def processor_name() -> str:
    """The model, and the vector instructions that matter to the networks."""
    name = _processor_facts().get("model name") or platform.processor() or platform.machine()
    notable = ["avx2", "avx512f", "avx_vnni", "avx512_vnni", "avx512_bf16", "amx_int8", "asimd"]
    return f"{name} ({', '.join(flag for flag in notable if flag in processor_flags())})"
