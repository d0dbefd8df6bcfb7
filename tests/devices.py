"""Naming a device in a test, the stand-in for a GPU among them."""

import pytest
import torch

from alphago.run.config import DeviceOptions

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def on(device, precision="auto", **keys):
    return DeviceOptions.model_construct(device=device, precision=precision, **keys)
