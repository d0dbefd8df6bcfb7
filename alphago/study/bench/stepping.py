"""A training step: how quick it is, and how often it waits for its device."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from alphago.datasets.epochs import Shuffled
from alphago.datasets.positions import Positions
from alphago.datasets.table import GameTable
from alphago.networks.heads import Policy
from alphago.networks.starting import starting_weights
from alphago.networks.threads import torch_on_one_thread
from alphago.run.config import Config, NetworkConfig
from alphago.run.stages import PolicyConfig
from alphago.study.bench.playing import per_second
from alphago.study.bench.table import Measurement, Rounds
from alphago.train.learner import Learner, weights_in
from alphago.train.loop import Trainer
from alphago.train.processes import training_process
from alphago.train.task import Share

_WAITS = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}


class Operations(TorchDispatchMode):
    """Notes what torch is asked to do, and which of that makes the host wait for a result."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.calls: list[tuple[Any, list[Any]]] = []
        """Each operation, with its arguments that are plain numbers."""

    @property
    def waits(self) -> int:
        return sum(not _WAITS.isdisjoint(operation.tags) for operation, _ in self.calls)

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        given = [*args, *(kwargs or {}).values()]
        self.calls.append((func, [x for x in given if isinstance(x, int | float)]))
        return func(*args, **kwargs or {})


@contextmanager
def policy_trainer(
    games: GameTable, shape: NetworkConfig, settings: PolicyConfig, device: str
) -> Iterator[Trainer]:
    """The policy stage on these games, from seeded weights, in a folder that is thrown away."""
    start = starting_weights(Config(size=games.size, network=shape), None)
    source = Shuffled(Positions(games), settings.batch, 0)
    task = Learner(start, [source], {Policy(): 1.0} | weights_in(settings))
    with TemporaryDirectory() as folder, training_process(device) as process:
        yield Trainer(task, settings, Path(folder), process, "policy")


def training_step(games: GameTable, rounds: Rounds, device: str = "cpu") -> list[Measurement]:
    """With the optimiser and the normalisation, on one batch that is drawn beforehand."""
    blocks, channels, batch, steps = (6, 48, 128, 1) if device == "cpu" else (10, 128, 512, 20)
    shape = NetworkConfig(blocks=blocks, channels=channels)
    with policy_trainer(games, shape, PolicyConfig(batch=batch), device) as trainer:
        arrays = trainer.task.draw(0, Share())

        def work(count: int = steps) -> int:
            for _ in range(count):
                trainer.step(arrays)
            trainer.read_figures()
            return count * batch

        with torch_on_one_thread():
            work(1)
            with Operations() as seen:
                trainer.step(arrays)
            work()
            title = f"Training a {blocks}×{channels} network on {device}"
            speed = rounds.compare(title, games.size, "positions/s", lambda _: per_second(work))
    unit = f"in {len(seen.calls):,} operations"
    return [speed, Measurement("Training: waits in a step", games.size, seen.waits, unit)]
