"""All that is particular to CUDA: streams, and graphs that launch a whole pass at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Generic, TypeVar

import torch
from torch import Tensor

from alphago.errors import AlphaGoError

T = TypeVar("T")

_WARM_UPS = 3
_capturing = Lock()


class Stream:
    """One thread's line of work on a device. Off CUDA it is the device's only one."""

    def __init__(self, device: torch.device, key_to_lower: str) -> None:
        self.device, self._key = device, key_to_lower
        self._cuda = torch.cuda.Stream(device) if device.type == "cuda" else None  # type: ignore[no-untyped-call]

    @contextmanager
    def current(self) -> Iterator[None]:
        """Send the block's work here. Running out of memory raises AlphaGoError."""
        try:
            if self._cuda is None:
                yield
            else:
                with torch.cuda.device(self.device), torch.cuda.stream(self._cuda):
                    yield
        except torch.OutOfMemoryError:
            raise AlphaGoError(f"{self.device} ran out of memory: lower {self._key}") from None

    def pinned(self, tensor: Tensor) -> Tensor:
        """The same in memory that the device can copy from while the host goes on."""
        return tensor.pin_memory() if self._cuda else tensor

    def send(self, tensor: Tensor, into: Tensor | None = None) -> Tensor:
        """Copy to the device without waiting for it."""
        if into is None:
            return self.pinned(tensor).to(self.device, non_blocking=bool(self._cuda))
        return into.copy_(self.pinned(tensor), non_blocking=bool(self._cuda))

    def fetch(self, copies: list[tuple[Tensor, Tensor]]) -> None:
        """Copy each first tensor into the pinned second, and sleep until the stream is done."""
        for tensor, into in copies:
            into.copy_(tensor, non_blocking=bool(self._cuda))
        self.finish()

    def finish(self) -> None:
        if self._cuda:
            self._cuda.record_event(torch.cuda.Event(blocking=True)).synchronize()  # type: ignore[no-untyped-call]


class Captured(Generic[T]):
    """A function of tensors that stay where they are. On CUDA it is soon replayed as one graph.

    It must do the same operations on each call, and never wait for the device. What it returns is
    overwritten by the next call. Call it within `Stream.current`.
    """

    def __init__(self, function: Callable[[], T], device: torch.device) -> None:
        self._function, self._is_on_cuda, self._calls = function, device.type == "cuda", 0

    def __call__(self) -> T:
        self._calls += 1
        if not self._is_on_cuda or self._calls <= _WARM_UPS:
            return self._function()
        if self._calls == _WARM_UPS + 1:
            self._graph, stream = torch.cuda.CUDAGraph(), torch.cuda.current_stream()
            recording = torch.cuda.graph(
                self._graph, stream=stream, capture_error_mode="thread_local"
            )
            with _capturing, recording:
                self._result = self._function()
        self._graph.replay()
        return self._result
