"""The one training loop: budgets, devices, logs and checkpoints for every stage."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import torch

from alphago.console import progress as progress_bar
from alphago.console import say
from alphago.datasets.table import Split
from alphago.errors import AlphaGoError
from alphago.networks.graphs import Stream
from alphago.networks.heads import Arrays
from alphago.networks.weights import digest_of, read_weights
from alphago.run.budget import Training
from alphago.run.files import write_json
from alphago.run.folder import Run
from alphago.run.settings import flatten
from alphago.run.stages import PROGRESS, STAGES, WEIGHTS
from alphago.train.checkpoints import Progress, keep_checkpoint, restore_state, save_state
from alphago.train.logs import open_log
from alphago.train.optimizers import learning_rate, make_optimizers
from alphago.train.processes import Process, training_process
from alphago.train.step import Step
from alphago.train.task import Task
from alphago.workers.pool import cores

T = TypeVar("T", bound=Task)

SECONDS_BETWEEN_SAVES = 30
SECONDS_BETWEEN_REPORTS = 3
STEPS_BETWEEN_LOGS = 10
SMOOTHING = 50
"""Figures are running means over about this many steps."""


def fit(
    run: Run,
    stage: str,
    settings: Training,
    inputs: Sequence[str],
    make_task: Callable[[], T],
    further_tests: Callable[[Run, T], dict[str, float]] = lambda *_: {},
) -> dict[str, Any]:
    """Train a stage, from where it stopped to the end of its budget, and return its summary.

    `inputs` are the stages that it needs. Raises AlphaGoError if one is missing.
    """
    for earlier in inputs:
        run.require(earlier)
    record, path = run.record(stage), run.folder(stage) / WEIGHTS
    if (summary := record.summary) and run.is_done(stage) and _is_as_it_ended(path, record.weights):
        say(f"{stage}: done already. Raise its steps or minutes to go on.")
        return summary

    with ExitStack() as stack:
        process = stack.enter_context(training_process(run.config.device))
        if process.leads:
            stack.enter_context(run.working_on(stage))
        torch.manual_seed(run.config.seed)
        task = make_task()
        finished = Progress(summary["steps"], summary["seconds"]) if summary else None
        trainer = Trainer(task, settings, run.folder(stage), process, STAGES[stage].word, finished)
        if process.leads and (trainer.spent < 1 or not record.settings):
            run.begin(stage, inputs, trainer.progress.steps)
        trainer.train(stage, hparams=flatten(run.config.model_dump()))
        if not process.leads:
            return {}
        done = trainer.progress
        digest = digest_of(read_weights(path).tensors)
        if summary and summary["steps"] == done.steps and record.weights in ("", digest):
            return summary
        summary = {"steps": done.steps, "seconds": done.seconds, "waiting": done.waiting}
        summary["train"] = done.figures
        summary["test"] = task.measure(Split.TEST) | further_tests(run, task)
        run.finish(stage, summary, digest)
    return summary


def _is_as_it_ended(weights: Path, digest: str) -> bool:
    try:
        return digest in (digest_of(read_weights(weights).tensors), "")
    except AlphaGoError:
        return False


class Trainer:
    """A task with its optimisers, restored from `folder` if it was there before."""

    def __init__(
        self,
        task: Task,
        settings: Training,
        folder: Path,
        process: Process,
        group: str = "",
        finished: Progress | None = None,
    ) -> None:
        if settings.batch % process.share.of:
            raise AlphaGoError(
                f"{process.share.of} processes cannot share a batch of {settings.batch}"
            )
        self.task, self.settings, self.folder, self.process = task, settings, folder, process
        self.stream = Stream(process.device, f"{group}.batch")
        self._unread: list[torch.Tensor] = []
        with self.stream.current():
            task.to(process.device)
            self._optimizers = make_optimizers(task.model, settings, task.extras.parameters())
            self.progress = restore_state(folder, task, self._optimizers, finished)
            self._step = Step(task, self._optimizers, process, self.stream)

    @property
    def spent(self) -> float:
        return self.settings.spent(self.progress.steps, self.progress.seconds)

    def train(
        self,
        title: str,
        after_step: Callable[[], None] = lambda: None,
        hparams: dict[str, Any] | None = None,
        since: int = 0,
    ) -> None:
        """Take steps until the budget is spent. The bar leaves out the steps up to `since`."""
        done, leads, marks = self.progress, self.process.leads, self.settings.checkpoints
        if self.spent >= 1:
            return
        earlier = self.settings.spent(since, 0)
        with ExitStack() as stack:
            stack.enter_context(self.stream.current())
            batches = stack.enter_context(closing(self._batches()))
            if leads:
                resuming = f", from step {done.steps}" if done.steps else ""
                say(f"{title}: training on {self.process.device}{resuming}")
                bar = stack.enter_context(progress_bar(title, 1 - earlier, self.spent - earlier))
                log = stack.enter_context(open_log(self.folder / "logs", done.steps + 1))
                if hparams:
                    log.settings(hparams, "train/loss", "validation/loss")
            saved = started = told = time.monotonic()
            logged = done.steps, done.seconds
            while (before := self.spent) < 1:
                asked = time.monotonic()
                arrays = next(batches)
                done.waiting += time.monotonic() - asked
                self.step(arrays)
                after_step()
                now = time.monotonic()
                done.seconds, started = self.process.broadcast(done.seconds + now - started), now
                at_mark = math.floor(self.spent * marks) > math.floor(before * marks)
                if at_mark or done.steps % STEPS_BETWEEN_LOGS == 0:
                    self.read_figures()
                    if leads:
                        pace = (done.steps - logged[0]) / max(done.seconds - logged[1], 1e-9)
                        speeds = {
                            "steps_a_second": pace,
                            "samples_a_second": pace * self.settings.batch,
                        }
                        log.figures("train", done.figures | {"rate": self._rate()}, done.steps)
                        log.figures("throughput", speeds, done.steps)
                        logged = done.steps, done.seconds
                if not leads:
                    continue
                shown = "  ".join(f"{name} {x:.3f}" for name, x in list(done.figures.items())[:4])
                bar.update(self.spent - earlier, f"step {done.steps}  {shown}")
                if now - told > SECONDS_BETWEEN_REPORTS:
                    write_json(self.folder / PROGRESS, asdict(done), version=1)
                    told = now
                if at_mark or now - saved > SECONDS_BETWEEN_SAVES:
                    self.save(as_checkpoint=at_mark)
                    saved = now
                if at_mark:
                    log.figures("validation", self.task.measure(Split.VALIDATION), done.steps)

    def step(self, arrays: Arrays) -> None:
        """One update. It waits for nothing, so its figures stay on the device for now."""
        with self.stream.current():
            self._unread.append(self._step(arrays, self._rate()))
        self.progress.steps += 1

    def read_figures(self) -> None:
        """Wait for the steps so far. Raises AlphaGoError if one of them was not finite."""
        done, unread, self._unread = self.progress, self._unread, []
        with self.stream.current():
            rows = torch.stack(unread).tolist() if unread else []
        for step, row in enumerate(rows, done.steps - len(rows) + 1):
            self._require_finite(all(map(math.isfinite, row)), step)
            for name, figure in zip(self._step.names, row, strict=True):
                mean = done.figures.get(name, figure)
                done.figures[name] = mean + (figure - mean) / min(step, SMOOTHING)

    def save(self, *, as_checkpoint: bool = False) -> None:
        """Raises AlphaGoError, and leaves the last good state, if the weights are not finite."""
        self.read_figures()
        model, steps = self.task.model, self.progress.steps
        self._require_finite(all(bool(x.isfinite().all()) for x in model.parameters()), steps)
        if as_checkpoint:
            keep_checkpoint(self.folder, model, steps, self.settings.checkpoints)
        save_state(self.folder, self.task, self._optimizers, self.progress)

    def _rate(self) -> float:
        return learning_rate(self.settings, self.progress.steps, min(self.spent, 1))

    def _require_finite(self, is_finite: bool, step: int) -> None:
        if not is_finite:
            raise AlphaGoError(
                f"the loss turned to NaN or infinity at step {step}. The last "
                f"good state is kept in {self.folder}: lower the stage's rate, and run it again."
            )

    def _batches(self) -> Generator[Arrays, None, None]:
        """Each step's batch in turn. A GPU is fed by every core, and a CPU by one thread."""
        steps, share = count(self.progress.steps), self.process.share
        if not self.task.draws_ahead:
            yield from (self.task.draw(step, share) for step in steps)
        threads = 1 if self.process.device.type == "cpu" else max(cores() // share.of, 1)
        with ThreadPoolExecutor(threads) as pool:
            ahead = deque(
                pool.submit(self.task.draw, next(steps), share) for _ in range(threads + 2)
            )
            for step in steps:
                ahead.append(pool.submit(self.task.draw, step, share))
                yield ahead.popleft().result()
