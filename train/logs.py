"""TensorBoard's events, written by the thread that has them, so that a full disk is one error."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter
from torch.utils.tensorboard.summary import hparams, scalar


class Log:
    def __init__(self, records: RecordWriter) -> None:
        self._records = records

    def figures(self, group: str, figures: Mapping[str, float], step: int) -> None:
        for name, figure in figures.items():
            self.write(step=step, summary=scalar(f"{group}/{name}", figure))  # type: ignore[no-untyped-call]

    def settings(self, settings: Mapping[str, Any], *metrics: str) -> None:
        """For the table of hparams, with a column for each of the `metrics`."""
        for summary in hparams(dict(settings), dict.fromkeys(metrics, 0)):  # type: ignore[no-untyped-call]
            self.write(summary=summary)

    def write(self, **fields: Any) -> None:
        self._records.write(Event(wall_time=time.time(), **fields).SerializeToString())


@contextmanager
def open_log(folder: Path, first_step: int) -> Iterator[Log]:
    """What earlier files hold from `first_step` on is no longer shown."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"events.out.tfevents.{time.time_ns()}.{os.getpid()}").open("wb", 0) as file:
        log = Log(RecordWriter(file))
        log.write(file_version="brain.Event:2")
        log.write(step=first_step, session_log=SessionLog(status=SessionLog.START))
        yield log
