"""From a SOURCE, such as a run, to the weights files that play each part."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from alphago.errors import AlphaGoError
from alphago.networks.weights import read_description
from alphago.run.config import SearchConfig
from alphago.run.config_files import shipped
from alphago.run.files import expanded
from alphago.run.folder import CONFIG, Run
from alphago.run.stages import STAGES, WEIGHTS

Part = Literal["policy", "priors", "value", "rollout"]
BUNDLE = "parts.json"


@dataclass(frozen=True)
class Source:
    """`policy` plays alone, and `priors` guides the search. One file may play several parts."""

    name: str
    parts: dict[Part, Path]
    constants: SearchConfig
    run: Run | None = None

    def path(self, part: Part) -> Path:
        """Raises AlphaGoError, with the command that makes it, if nothing plays the part."""
        if part not in self.parts:
            stage = "policy" if part == "priors" else part
            advice = f". Make them with: {self.run.command(stage)}" if self.run else ""
            raise AlphaGoError(f"{self.name} has no {stage} weights{advice}")
        return self.parts[part]


def find_source(source: str | None, size: int = 19) -> Source:
    """Read a SOURCE. Without one, it is the shipped set that was trained nearest to `size`.

    A stage's folder or a weights file plays every part that it can, and its run plays the rest.
    """
    if source is None:
        return replace(source_of(Run.open(shipped_set(size))), name="the shipped set", run=None)
    path = expanded(source)
    if (path / BUNDLE).exists():
        bundle = json.loads((path / BUNDLE).read_text())
        parts = {part: path / name for part, name in bundle["parts"].items()}
        return Source(source, parts, SearchConfig(**bundle["constants"]))
    if (path / CONFIG).exists():
        return source_of(Run.open(path))
    file = weights_file(path)
    runs = [folder for folder in file.resolve().parents[:3] if (folder / CONFIG).exists()]
    in_run = runs and file.resolve().relative_to(runs[0]).parts[0] in STAGES
    around = source_of(Run.open(runs[0])) if in_run else Source(source, {}, SearchConfig())
    return replace(around, name=source, parts=around.parts | _parts_of(file))


def weights_file(path: Path) -> Path:
    """`path` itself, or the weights in that folder. Raises AlphaGoError if there are none."""
    if not path.exists():
        raise AlphaGoError(f"there is no run, stage or weights file {path}")
    file = path / WEIGHTS if path.is_dir() else path
    if not file.exists():
        raise AlphaGoError(f"{path} is not a run, and holds no {WEIGHTS}")
    return file


def files_of(source: str) -> dict[str, bytes]:
    """Files by name, such that a folder of them is the same SOURCE on another machine."""
    found = find_source(source)
    names = {path: f"{part}.safetensors" for part, path in found.parts.items()}
    bundle = {
        "parts": {part: names[path] for part, path in found.parts.items()},
        "constants": found.constants.model_dump(),
    }
    files = {name: path.read_bytes() for path, name in names.items()}
    return files | {BUNDLE: json.dumps(bundle).encode()}


def _parts_of(file: Path) -> dict[Part, Path]:
    description = read_description(file)
    if not description.is_network:
        return {"rollout": file}
    parts: dict[Part, Path] = {"policy": file, "priors": file} if description.has_policy else {}
    return parts | {"value": file} if description.has_value else parts


def best_weights(run: Path, without: str = "") -> dict[Part, Path]:
    """The file that plays each part in a run, by the ranks of its stages."""
    parts: dict[Part, Path] = {}
    for name, stage in sorted(STAGES.items(), key=lambda pair: pair[1].rank):
        if stage.rank and name != without and (run / name / WEIGHTS).exists():
            parts |= _parts_of(run / name / WEIGHTS)
    supervised = run / "policy" / WEIGHTS
    return parts | {"policy": supervised} if supervised.exists() else parts


def source_of(run: Run) -> Source:
    return Source(str(run.path), best_weights(run.path), run.config.search, run)


def shipped_set(size: int) -> Path:
    """The folder of the shipped networks that were trained nearest to `size`."""
    sets = [path.parent for path in shipped("data").glob(f"*x*/{CONFIG}")]
    if not sets:
        raise AlphaGoError("no networks were installed: name a run, as in search:runs/demo")
    return min(sets, key=lambda path: (abs(int(path.name.split("x")[0]) - size), path))
