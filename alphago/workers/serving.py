"""The life of a local worker. It leads a process group, which holds whatever its tasks start."""

import faulthandler
import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Lock, Thread

from alphago.workers.outcome import unpacked
from alphago.workers.sharing import Store

Order = tuple[int, bytes, set[str], dict[str, bytes]]
"""A number, a packed call, the keys of the live shared values, and those new to this worker."""


def serve(descriptor: int, tasks: int) -> None:
    """Answer the orders that come over a socket, `tasks` at once, until None comes."""
    faulthandler.enable()
    os.set_inheritable(descriptor, False)
    driver, sending = Connection(descriptor), Lock()
    orders: SimpleQueue[Order | None] = SimpleQueue()
    Thread(target=_listen, args=(driver, orders), daemon=True).start()
    store, threads = Store(), ThreadPoolExecutor(tasks)
    unopened: dict[str, bytes] = {}

    def answer(number: int, perform: Callable[[], bytes]) -> None:
        try:
            outcome = perform()
            with sending:
                driver.send((number, outcome, time.process_time()))
        except BaseException:  # The driver is gone, or the task has exited.
            os.killpg(0, signal.SIGKILL)

    while order := orders.get():
        number, call, live, parcels = order
        unopened |= parcels
        if tasks == 1:
            answer(number, unpacked(call, store, live, unopened.pop))
        else:
            threads.submit(answer, number, unpacked(call, store, live, unopened.pop))


def _listen(driver: Connection, orders: SimpleQueue[Order | None]) -> None:
    """Read even while a task runs: the socket closes when the driver dies, however it dies."""
    try:
        while order := driver.recv():
            orders.put(order)
        orders.put(None)
    except (EOFError, OSError):
        os.killpg(0, signal.SIGKILL)
