"""How a task's result, or what it raised, gets back to the driver."""

import pickle
import traceback
from collections.abc import Callable, Collection
from typing import Any

from alphago.workers.sharing import Store


def perform(
    call: bytes, store: Store, live: Collection[str], fetch: Callable[[str], bytes]
) -> bytes:
    """In a worker: run a packed function and task, and return the outcome for `result_of`.

    `live` has the keys of the shared values that the driver still holds.
    """
    try:
        store.keep_only(live)
        function, task = store.unpack(call, fetch)
        return pickle.dumps((function(task), None), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        where = f"In a worker:\n{traceback.format_exc()}"
        portable = _portable(error)
        portable.add_note(where)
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
