"""Which device and which arithmetic this machine offers. Torch is loaded only to ask about CUDA."""

import ctypes
import platform
import sys
from functools import cache
from pathlib import Path

from alphago.errors import AlphaGoError


def resolve_device(device: str) -> str:
    """Turn "auto" into "cuda" or "cpu". Raises AlphaGoError for a GPU that is not there."""
    if device == "cpu":
        return device
    if int(device.partition(":")[2] or 0) < _cuda_devices():
        return "cuda" if device == "auto" else device
    if device == "auto":
        return "cpu"
    raise AlphaGoError(f"device={device} was asked for, but torch finds no such GPU: use cpu")


@cache
def _cuda_devices() -> int:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return 0
    import torch

    return torch.cuda.device_count()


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
