"""What a stage keeps on disk: its weights, a few earlier ones, and the state to go on from."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.optim import Optimizer

from alphago.console import say
from alphago.errors import AlphaGoError, DamagedFile
from alphago.networks.network import Model
from alphago.networks.weights import (
    digest_of,
    read_tensors,
    read_weights,
    write_tensors,
    write_weights,
)
from alphago.run.files import check_origin, origin_of
from alphago.run.stages import WEIGHTS
from alphago.train.task import Task

STATE = "state.safetensors"
EARLIER_STATE = "state-before.safetensors"


@dataclass
class Progress:
    """How far a stage has come."""

    steps: int = 0
    seconds: float = 0.0
    waiting: float = 0.0
    """The seconds of those that were spent waiting for batches."""
    figures: dict[str, float] = field(default_factory=dict)
    """Running means of what the task reports."""


def save_state(folder: Path, task: Task, optimizers: list[Optimizer], progress: Progress) -> None:
    """Write the weights and the state, and keep the state before as a fallback."""
    weights = task.model.weights(progress.steps)
    tensors = {f"model/{name}": array for name, array in weights.tensors.items()}
    tensors |= {f"extras/{name}": x.cpu().numpy() for name, x in task.extras.state_dict().items()}
    for i, optimizer in enumerate(optimizers):
        for parameter, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{i}/{parameter}/{key}": x.cpu().numpy() for key, x in state.items()}
    write_weights(folder / WEIGHTS, weights)
    if (folder / STATE).exists():
        (folder / STATE).replace(folder / EARLIER_STATE)
    write_tensors(folder / STATE, tensors, asdict(progress) | {"origin": origin_of(folder)})


def restore_state(
    folder: Path, task: Task, optimizers: list[Optimizer], finished: Progress | None = None
) -> Progress:
    """Go on from the newest whole state, or for want of one from the weights.

    `finished` is how far the stage had come when it last ended. Raises AlphaGoError, and changes
    nothing, if the files do not belong together.
    """
    state, path = _newest_state(folder), folder / WEIGHTS
    try:
        weights = read_weights(path) if path.exists() else None
    except AlphaGoError as error:
        if not state:
            raise AlphaGoError(f"{error}. Put a good copy there, such as a checkpoint") from None
        weights = None
    step = weights.description.step if weights else 0
    was_last = bool(finished and finished.steps == step)
    if weights and (not state or (was_last and state.progress.steps < step)):
        say(f"{folder} has no state for its weights, so it goes on from them with a new optimiser.")
        _load(task.model, {name: torch.tensor(x) for name, x in weights.tensors.items()}, path)
        return replace(finished or Progress(), steps=step)
    if not state:
        return Progress()

    own = {name: x.numpy() for name, x in state.groups["model"].items()}
    if weights and step <= state.progress.steps and digest_of(own) != digest_of(weights.tensors):
        raise AlphaGoError(
            f"{path} does not belong with {state.path}. To go on from the state, delete the "
            "weights. To go on from the weights, delete the two state files"
        )
    _load(task.model, state.groups["model"], state.path)
    _load(task.extras, state.groups["extras"], state.path)
    for i, optimizer in enumerate(optimizers):
        parameters = optimizer.param_groups[0]["params"]
        kept: dict[int, Any] = {
            j: {key: _laid_out_as(parameter, x) for key, x in state.groups[f"{i}/{j}"].items()}
            for j, parameter in enumerate(parameters)
            if f"{i}/{j}" in state.groups
        }
        optimizer.load_state_dict(optimizer.state_dict() | {"state": kept})
    if not weights:
        say(f"{path} is missing or damaged, and is written again from the state.")
        write_weights(path, task.model.weights(state.progress.steps))
    return state.progress


class _State(NamedTuple):
    path: Path
    groups: dict[str, dict[str, torch.Tensor]]
    progress: Progress


def _newest_state(folder: Path) -> _State | None:
    for path in filter(Path.exists, (folder / STATE, folder / EARLIER_STATE)):
        try:
            tensors, notes = read_tensors(path)
            origin = notes.pop("origin", "")
            progress = Progress(**notes)
        except (DamagedFile, TypeError):
            say(f"warning: {path} is damaged, and is set aside.")
            with suppress(FileNotFoundError):  # By another process of `torchrun`.
                path.replace(path.with_suffix(".damaged"))
            continue
        check_origin(path, origin)
        groups: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
        for name, array in tensors.items():
            group, _, key = name.rpartition("/")
            groups[group][key] = torch.tensor(array)
        return _State(path, groups, progress)
    return None


def _load(module: torch.nn.Module, tensors: dict[str, torch.Tensor], path: Path) -> None:
    try:
        module.load_state_dict(tensors)
    except RuntimeError:
        raise AlphaGoError(f"{path} is of another network than this stage's. Take it out") from None


def _laid_out_as(parameter: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    return torch.empty_like(parameter).copy_(x) if x.shape == parameter.shape else x


def keep_checkpoint(folder: Path, model: Model, step: int, count: int) -> None:
    """Keep these weights. Beyond `count`, those closest to their neighbours are dropped."""
    write_weights(folder / "checkpoints" / f"step-{step:08}.safetensors", model.weights(step))
    found = sorted((folder / "checkpoints").glob("step-" + "[0-9]" * 8 + "*.safetensors"))
    kept = sorted((int(path.stem[5:]), path) for path in found if path.stem[5:].isdecimal())
    while len(kept) > count:
        steps = [0] + [step for step, _ in kept]
        crowded = min(range(len(kept) - 1), key=lambda i: steps[i + 2] - steps[i])
        kept.pop(crowded)[1].unlink()
