"""Weights files: safetensors, with the architecture and the feature set in the metadata."""

import json
from dataclasses import asdict, dataclass, fields
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from alphago.errors import AlphaGoError, DamagedFile
from alphago.networks.planes import FEATURES
from alphago.run.architectures import PATTERNS, architecture_of, has_every_head
from alphago.run.files import check_version, write_bytes

VERSION = 2
Tensors = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Description:
    """What a set of weights is."""

    architecture: str
    size: int
    """The board that it was trained on. Not every architecture is bound to it."""
    blocks: int = 0
    channels: int = 0
    has_policy: bool = False
    has_value: bool = False
    """A head that was not trained counts as absent."""
    step: int = 0
    has_score: bool = False
    """Whether it has that head at all. No file of version 1 does."""

    @property
    def is_network(self) -> bool:
        return self.architecture != PATTERNS

    @property
    def has_every_head(self) -> bool:
        return has_every_head(self.architecture)

    def plays(self, size: int) -> bool:
        found = architecture_of(self.architecture)
        return size == self.size or bool(found and found.plays_any_size)


@dataclass(frozen=True)
class Weights:
    description: Description
    tensors: Tensors


def digest_of(tensors: Tensors) -> str:
    """The same for the same numbers."""
    return blake2b(
        b"".join(tensors[name].tobytes() for name in sorted(tensors)), digest_size=8
    ).hexdigest()


def write_tensors(path: Path, tensors: Tensors, notes: dict[str, Any]) -> None:
    """Write arrays and JSON notes, whole or not at all."""
    arrays = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    write_bytes(path, save(arrays, {"alphago": json.dumps({"version": VERSION} | notes)}))


def read_tensors(path: Path, *, notes_only: bool = False) -> tuple[Tensors, dict[str, Any]]:
    """Read what `write_tensors` wrote. Raises AlphaGoError if the file is anything else."""
    if not path.is_file():
        raise AlphaGoError(f"there is no weights file {path}")
    try:
        with safe_open(path, "numpy") as file:
            notes = dict(json.loads((file.metadata() or {}).get("alphago", "{}")))
            check_version(path, notes.pop("version", None), VERSION)
            names = [] if notes_only else file.keys()
            return {name: file.get_tensor(name) for name in names}, notes
    except (SafetensorError, ValueError, TypeError) as error:
        raise DamagedFile(f"{path} is damaged, or is not a weights file ({error})") from None


def write_weights(path: Path, weights: Weights) -> None:
    write_tensors(path, weights.tensors, {"features": FEATURES} | asdict(weights.description))


def read_description(path: Path) -> Description:
    """What a weights file holds, from its header alone."""
    _, notes = read_tensors(path, notes_only=True)
    notes.setdefault("has_score", False)
    names = [field.name for field in fields(Description)]
    if notes.get("features") != FEATURES or not all(name in notes for name in names):
        raise AlphaGoError(f"{path} holds no network for the feature set {FEATURES}")
    if notes["architecture"] != PATTERNS and not architecture_of(str(notes["architecture"])):
        raise AlphaGoError(f"{path} has the unknown architecture {notes['architecture']!r}")
    return Description(**{name: notes[name] for name in names})


def read_weights(path: Path) -> Weights:
    """Read a weights file. Floats of any width come back as float32."""
    description = read_description(path)
    tensors, _ = read_tensors(path)
    for name, array in tensors.items():
        if array.dtype.kind == "f":
            tensors[name] = array.astype(np.float32, copy=False)
            if not np.isfinite(array).all():
                raise DamagedFile(f"{path} is damaged: {name} is not finite")
    return Weights(description, tensors)
