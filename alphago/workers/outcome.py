"""How a task's result, or what it raised, gets back to the driver."""

import pickle
import traceback
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from alphago.workers.sharing import Store


def unpacked(
    call: bytes, store: Store, live: Collection[str], fetch: Callable[[str], bytes]
) -> Callable[[], bytes]:
    """In a worker: what runs a packed function and task, and returns the outcome for `result_of`.

    `live` has the keys of the shared values that the driver still holds.
    """
    try:
        store.keep_only(live)
        function, task = store.unpack(call, fetch)
    except Exception as error:
        return partial(bytes, _failure(error))

    def perform() -> bytes:
        try:
            return pickle.dumps((function(task), None), pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            return _failure(error)

    return perform


def _failure(error: Exception) -> bytes:
    portable = _portable(error)
    portable.add_note(f"In a worker:\n{''.join(traceback.format_exception(error))}")
    return pickle.dumps((None, portable))


def result_of(outcome: bytes) -> Any:
    """In the driver: return what the task returned, or raise what it raised."""
    result, error = pickle.loads(outcome)
    if error is not None:
        raise error
    return result


def _portable(error: Exception) -> Exception:
    """The error itself if it survives pickling, and otherwise its words."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")
    return error
