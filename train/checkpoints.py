"""What a stage keeps on disk: its weights, a few earlier ones, and the state to go on from."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch.optim import Optimizer

from alphago.console import say
from alphago.errors import DamagedFile
from alphago.networks.network import Model
from alphago.networks.weights import read_tensors, write_tensors, write_weights
from alphago.run.stages import WEIGHTS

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


def save_state(folder: Path, model: Model, optimizers: list[Optimizer], progress: Progress) -> None:
    """Write the weights and the state, and keep the state before as a fallback."""
    weights = model.weights(progress.steps)
    tensors = {f"model/{name}": array for name, array in weights.tensors.items()}
    for i, optimizer in enumerate(optimizers):
        for parameter, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{i}/{parameter}/{key}": x.cpu().numpy() for key, x in state.items()}
    write_weights(folder / WEIGHTS, weights)
    if (folder / STATE).exists():
        (folder / STATE).replace(folder / EARLIER_STATE)
    write_tensors(folder / STATE, tensors, asdict(progress))


def restore_state(folder: Path, model: Model, optimizers: list[Optimizer]) -> Progress:
    """Load the newest whole state. With none, nothing changes and the stage is at its start."""
    paths = [path for path in (folder / STATE, folder / EARLIER_STATE) if path.exists()]
    if not paths:
        return Progress()
    try:
        tensors, notes = read_tensors(paths[0])
    except DamagedFile as error:
        if len(paths) == 1:
            raise
        say(f"warning: {error}. Going on from the state before it.")
        tensors, notes = read_tensors(paths[1])
        paths[0].replace(paths[0].with_suffix(".damaged"))

    groups: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
    for name, array in tensors.items():
        group, _, key = name.rpartition("/")
        groups[group][key] = torch.tensor(array)
    model.load_state_dict(groups["model"])
    for i, optimizer in enumerate(optimizers):
        parameters = optimizer.param_groups[0]["params"]
        state: dict[int, Any] = {
            j: {key: _laid_out_as(parameter, x) for key, x in groups[f"{i}/{j}"].items()}
            for j, parameter in enumerate(parameters)
            if f"{i}/{j}" in groups
        }
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return Progress(**notes)


def _laid_out_as(parameter: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    return torch.empty_like(parameter).copy_(x) if x.shape == parameter.shape else x


def keep_checkpoint(folder: Path, model: Model, step: int, count: int) -> None:
    """Keep these weights. Beyond `count`, those closest to their neighbours are dropped."""
    write_weights(folder / "checkpoints" / f"step-{step:08}.safetensors", model.weights(step))
    found = sorted((folder / "checkpoints").glob("step-" + "[0-9]" * 8 + "*.safetensors"))
    kept = sorted((int(path.stem.removeprefix("step-")), path) for path in found)
    while len(kept) > count:
        steps = [0] + [step for step, _ in kept]
        crowded = min(range(len(kept) - 1), key=lambda i: steps[i + 2] - steps[i])
        kept.pop(crowded)[1].unlink()
