"""Sharing a batch among threads of our own, while torch's stand aside."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

import torch

T = TypeVar("T")


@contextmanager
def torch_on_threads(most: int | None) -> Iterator[int]:
    """Yields how many it had. Its idle threads spin after each operation, on cores we may need."""
    threads = torch.get_num_threads()
    torch.set_num_threads(min(most or threads, threads))
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)


def torch_on_one_thread() -> AbstractContextManager[int]:
    return torch_on_threads(1)


def on_threads(threads: int, work: Callable[[slice], T], positions: int) -> list[T]:
    """Give each thread, the caller's too, its rows of a batch.

    `work` must not compute with torch, which would start further threads for each of these.
    """
    count = max(min(threads, positions), 1)
    parts = [slice(positions * i // count, positions * (i + 1) // count) for i in range(count)]
    others = [_other_threads().submit(work, part) for part in parts[1:]]
    return [work(parts[0]), *(other.result() for other in others)]


@cache
def _other_threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="layer")
