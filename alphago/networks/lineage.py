"""The generations of a Zero run: RUN/zero/0000, 0001 and so on, with a copy of the best."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from alphago.errors import AlphaGoError
from alphago.networks.weights import (
    Description,
    Weights,
    read_description,
    read_weights,
    write_weights,
)
from alphago.run.files import expanded, read_json, write_bytes, write_json
from alphago.run.folder import Run
from alphago.run.stages import WEIGHTS

VERSION = 1
_RECORD = "generation.json"


@dataclass(frozen=True)
class Generation:
    """One network of the line. `games`, `steps` and `seconds` count from the start of the run."""

    number: int = 0
    best: int = 0
    """The generation that plays from here on: this one, unless it has not passed the gate."""
    games: int = 0
    steps: int = 0
    seconds: float = 0.0
    figures: dict[str, float] = field(default_factory=dict)
    """Of its training, and of the search games that were new to it."""
    match: list[tuple[int, int, float]] = field(default_factory=list)
    """Its games against earlier generations: Black's number, White's, and Black's score."""

    def summary(self) -> dict[str, Any]:
        """What the stage `zero` reports when this is its latest generation."""
        counts = {"generations": self.number, "best": self.best, "games": self.games}
        return counts | {"steps": self.steps, "seconds": self.seconds, "train": self.figures}


class Lineage:
    """A run's generations on disk. One exists from the moment that its record does."""

    def __init__(self, run: Run) -> None:
        self._run, self.folder = run, run.folder("zero")

    def begin(self) -> Generation:
        """Return the latest generation, after making generation 0 if there is none."""
        if generations := self.generations():
            return self.keep(generations[-1])
        weights = first_weights(self._run)
        self._run.begin("zero")
        return self.keep(Generation(), weights)

    def has(self, number: int) -> bool:
        return (self._home(number) / _RECORD).exists()

    def generations(self) -> list[Generation]:
        """All of them, oldest first."""
        found = [Generation(**read_json(p, VERSION)) for p in self.folder.glob(f"*/{_RECORD}")]
        return sorted(found, key=lambda generation: generation.number)

    def weights(self, number: int) -> Weights:
        return read_weights(self._home(number) / WEIGHTS)

    def keep(self, generation: Generation, weights: Weights | None = None) -> Generation:
        """Add the newest generation, or without `weights` revise it, and publish its `best`."""
        home = self._home(generation.number)
        if weights:
            write_weights(home / WEIGHTS, weights)
        write_bytes(self.folder / WEIGHTS, (self._home(generation.best) / WEIGHTS).read_bytes())
        write_json(home / _RECORD, asdict(generation), VERSION)
        return generation

    def _home(self, number: int) -> Path:
        return self.folder / f"{number:04}"


def first_weights(run: Run) -> Weights:
    """Generation 0: from `zero.start`, or the run's supervised networks, or else seeded noise."""
    config = run.config
    start = expanded(config.zero.start) if config.zero.start else None
    path = start if start and not start.is_dir() else _supervised(start or run.path)
    if path:
        weights = read_weights(path)
        if weights.description.architecture != "residual" or not weights.description.has_policy:
            raise AlphaGoError(f"Zero needs a `residual` network with a policy, and {path} is none")
        both_heads = replace(weights.description, size=config.size, has_value=True, step=0)
        return Weights(both_heads, weights.tensors)
    if start:
        raise AlphaGoError(f"zero.start: {start} holds no policy or value network")

    import torch

    from alphago.networks.architectures import build_network

    shape = config.network
    fresh = Description("residual", config.size, shape.blocks, shape.channels, True, True)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(config.seed)
        return build_network(fresh).weights()


def _supervised(folder: Path) -> Path | None:
    """The most finished weights with a policy, in a run or in one stage's folder."""
    paths = (folder / stage / WEIGHTS for stage in ("value", "policy", ""))
    return next((p for p in paths if p.exists() and read_description(p).has_policy), None)
