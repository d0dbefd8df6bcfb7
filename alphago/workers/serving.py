"""The life of a local worker. It leads a process group, which holds whatever its tasks start."""

import faulthandler
import os
import signal
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread

from alphago.workers.outcome import perform
from alphago.workers.sharing import Store

Order = tuple[bytes, set[str], dict[str, bytes]]
"""A packed call, the keys of the live shared values, and those of them new to this worker."""


def serve(descriptor: int) -> None:
    """Answer the orders that come over a socket, until None comes or the driver is gone."""
    faulthandler.enable()
    os.set_inheritable(descriptor, False)
    driver = Connection(descriptor)
    orders: SimpleQueue[Order | None] = SimpleQueue()
    Thread(target=_listen, args=(driver, orders), daemon=True).start()
    store = Store()
    unopened: dict[str, bytes] = {}
    while order := orders.get():
        call, live, parcels = order
        unopened |= parcels
        outcome = perform(call, store, live, unopened.pop)
        try:
            driver.send_bytes(outcome)
        except OSError:
            os.killpg(0, signal.SIGKILL)


def _listen(driver: Connection, orders: SimpleQueue[Order | None]) -> None:
    """Read even while a task runs: the socket closes when the driver dies, however it dies."""
    try:
        while order := driver.recv():
            orders.put(order)
        orders.put(None)
    except (EOFError, OSError):
        os.killpg(0, signal.SIGKILL)
