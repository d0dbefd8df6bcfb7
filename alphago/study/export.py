"""A source as a folder that plays by itself, as a smaller weights file, or as an ONNX model."""

import json
import logging
import os
import warnings
from pathlib import Path

import numpy as np
import tomli_w
from numpy.typing import NDArray

from alphago.core import encode
from alphago.errors import AlphaGoError
from alphago.go.game import Game, position_of
from alphago.networks.planes import unpacked
from alphago.networks.sources import BUNDLE, Part, Source, weights_file
from alphago.networks.weights import Weights, read_description, read_weights, write_weights
from alphago.run.files import write_bytes
from alphago.run.folder import CONFIG
from alphago.run.stages import WEIGHTS

TOLERANCE = 0.01
_FOLDERS: tuple[Part, ...] = ("value", "policy", "rollout", "priors")


def export_folder(source: Source, out: Path) -> list[Path]:
    """Laid out as the shipped sets are, with nothing that only training needs."""
    if out.is_file() or (out.exists() and any(out.iterdir())):
        raise AlphaGoError(f"{out} is there already: choose another --out")
    names: dict[Path, str] = {}
    for part in filter(source.parts.__contains__, _FOLDERS):
        names.setdefault(source.parts[part], f"{part}/{WEIGHTS}")
    if not names:
        raise AlphaGoError(f"{source.name} has no weights yet")
    size = min(read_description(path).size for path in names)
    constants = source.constants.model_dump(exclude_defaults=True)
    settings = {"size": size, "komi": source.run.config.komi if source.run else 7.5}
    bundle = {
        "parts": {part: names[path] for part, path in source.parts.items()},
        "constants": constants,
    }
    files = {name: path.read_bytes() for path, name in names.items()}
    files[BUNDLE] = json.dumps(bundle, indent=1).encode()
    files[CONFIG] = tomli_w.dumps(settings | {"search": constants}).encode()
    for name, content in files.items():
        write_bytes(out / name, content)
    return [out / name for name in files]


def export_halved(source: Path, out: Path) -> None:
    """One weights file, or that of a stage's folder, with its floats in 16 bits."""
    if out.exists():
        raise AlphaGoError(f"{out} is there already: choose another --out")
    if (source / CONFIG).exists():
        raise AlphaGoError(f"{out} can hold one network: name a stage's folder in {source}")
    weights = read_weights(weights_file(source))
    floats = {name: array for name, array in weights.tensors.items() if array.dtype.kind == "f"}
    for name, array in floats.items():
        if abs(array).max(initial=0) > np.finfo(np.float16).max:
            raise AlphaGoError(f"{source} has numbers too large for 16 bits, in {name}")
    halved = {name: array.astype(np.float16) for name, array in floats.items()}
    write_weights(out, Weights(weights.description, weights.tensors | halved))


def export_onnx(source: Source, out: Path) -> float:
    """Returns the most by which onnxruntime differed from torch, on other boards and batches.

    Raises AlphaGoError, and writes nothing, if that is more than rounding explains.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or its import would report to its makers.
    try:
        import onnxruntime
        import onnxscript  # noqa: F401
    except ImportError:
        raise AlphaGoError(
            'ONNX is an extra. In the checkout, run: pip install ".[onnx]"'
        ) from None
    import torch

    from alphago.networks.plain import PlainNetwork

    network = PlainNetwork(source).eval().requires_grad_(False)
    descriptions = [
        read_description(path) for part, path in source.parts.items() if part != "rollout"
    ]
    size = descriptions[0].size
    sizes = [other for other in (5, 9, 19) if all(each.plays(other) for each in descriptions)]
    example = tuple(map(torch.from_numpy, _some_inputs(size, 3)))
    side = torch.export.Dim.AUTO if len(sizes) > 1 else torch.export.Dim.STATIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            example,
            input_names=["planes", "komi"],
            output_names=[*network(*example)],
            dynamic_shapes=({0: "batch", 2: side, 3: side}, {0: "batch"}),
            dynamo=True,
            verbose=False,
        )
    assert program
    model = program.model_proto.SerializeToString()
    session, largest = onnxruntime.InferenceSession(model), 0.0
    sides = session.get_inputs()[0].shape[2:]
    for board in sizes if all(isinstance(each, str) for each in sides) else [size]:
        for planes, komi in _some_inputs(board, 1), _some_inputs(board, 7):
            ours = network(torch.from_numpy(planes), torch.from_numpy(komi)).values()
            theirs = session.run(None, {"planes": planes, "komi": komi})
            largest = max(
                largest, *(abs(a.numpy() - b).max() for a, b in zip(ours, theirs, strict=True))
            )
    if not largest <= TOLERANCE:
        raise AlphaGoError(
            f"onnxruntime differs from torch by {largest:.3g}, so nothing is written"
        )
    write_bytes(out, model)
    return float(largest)


def _some_inputs(size: int, count: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    game, positions = Game(size), []
    for number in range(count * size):
        game.play(position_of(game).random_move(number))
        positions.append(position_of(game).copy())
    planes, komi = encode(positions[size - 1 :: size], np.zeros(count, np.uint8))
    return unpacked(planes), komi
